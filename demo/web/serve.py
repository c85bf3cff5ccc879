"""Serves the built demo on loopback, with the headers that let a page have threads."""

import argparse
import contextlib
import functools
import http.server
from pathlib import Path


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class IsolatingHandler(QuietHandler):
    def end_headers(self) -> None:
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()


def make_server(site: Path, port: int, isolated: bool = True) -> http.server.ThreadingHTTPServer:
    handler = functools.partial(IsolatingHandler if isolated else QuietHandler, directory=str(site))
    return http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run demo --web", description=__doc__)
    parser.add_argument("site", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    arguments = parser.parse_args()
    try:
        server = make_server(arguments.site, arguments.port)
    except (OSError, OverflowError) as error:
        parser.exit(1, f"cannot serve on port {arguments.port}: {error}\n")
    print(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl-C stops.", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
