// Loads the demo, with threads where the page is isolated, and hands it dropped files. The query
// gives its flags, as in ?scene=galaxy&count=100000.

const [canvas, notice, progress, message] =
    ["canvas", "notice", "progress", "message"].map(id => document.getElementById(id));

function fail(text) {
  notice.hidden = false;
  progress.hidden = true;
  message.textContent = text;
}

// Null without WebGL 2.
function rendererName() {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  return gl && gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

function flags(renderer) {
  const software = /llvmpipe|SwiftShader|Software|Basic Render/.test(renderer);
  const query = Object.fromEntries(new URLSearchParams(location.search));
  // Other keys may have been added by whoever passed the link on.
  const known = ["scene", "piece", "count", "threads", "seed", "msaa", "start-time", "no-ui"];
  return Object.entries({scene: "crowd", msaa: software ? 1 : 4, ...query})
      .filter(([name]) => known.includes(name))
      .map(([name, value]) => value === "" ? `--${name}` : `--${name}=${value}`);
}

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`${url} gave status ${response.status}`);
  }
  // The length of a compressed response says nothing of the bytes that come out of it.
  const length = response.headers.has("Content-Encoding") ? 0 : response.headers.get("Content-Length");
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      loaded += chunk.length;
      if (length > 0) {
        progress.value = loaded / length;
      }
      message.textContent = `Loading the demo… ${(loaded / 1e6).toFixed(1)} MB`;
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

// A .gltf may come with its buffers and images.
async function drop(demo, files) {
  for (const file of files) {
    demo.FS.writeFile(`/tmp/${file.name}`, new Uint8Array(await file.arrayBuffer()));
  }
  const model = files.find(file => /\.(glb|gltf)$/i.test(file.name)) ?? files[0];
  if (model) {
    demo.ccall("drop_file", null, ["string"], [`/tmp/${model.name}`]);
  }
}

async function start(renderer) {
  const name = crossOriginIsolated ? "orrery-demo-threads" : "orrery-demo";
  const [{default: createDemo}, wasmBinary] =
      await Promise.all([import(`./${name}.js`), download(`${name}.wasm`)]);
  message.textContent = "Starting…";
  const demo = await createDemo({
    canvas,
    wasmBinary,
    arguments: flags(renderer),
    workers: Math.min(navigator.hardwareConcurrency, 8) - 1,
    onAbort: cause => fail(`The demo has stopped: ${cause}`),
    onFailure: cause => fail(`The demo has stopped: ${cause}`),
    onFrame(scene, threads) {
      notice.hidden = true;
      Object.assign(canvas.dataset, {scene, threads, frames: Number(canvas.dataset.frames ?? 0) + 1});
    },
  });
  addEventListener("drop", event => drop(demo, [...event.dataTransfer.files]));
  canvas.focus();
}

for (const type of ["dragover", "drop", "contextmenu"]) {
  addEventListener(type, event => event.preventDefault());
}

const renderer = rendererName();
if (renderer === null) {
  fail("The demo needs WebGL 2, which this browser lacks or has turned off. " +
       "Try a current Chrome, Firefox or Safari, with hardware acceleration on.");
} else {
  start(renderer).catch(error => fail(`The demo could not start: ${error.message}`));
}
