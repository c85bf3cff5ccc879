#include "gltf/files.hpp"

#include "gltf/container.hpp"
#include "gltf/uri.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace orrery::gltf {
namespace {

namespace fs = std::filesystem;

/// Absolute and free of links; or empty, if there is no such folder.
fs::path real_folder(const fs::path& folder) {
    std::error_code error;
    return folder.empty() ? fs::path() : fs::canonical(folder, error);
}

bool lies_in(const fs::path& file, const fs::path& folder) {
    return !folder.empty() &&
           std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
               folder.end();
}

[[noreturn]] void fail_to_read(const std::string& subject, const std::string& cause) {
    throw Unusable(subject + "cannot be read: " + cause);
}

}  // namespace

std::vector<std::byte> read_file(const fs::path& path, const std::string& subject, Budget& budget) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!error && !fs::is_regular_file(status)) {
        fail_to_read(subject,
                     fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
    }
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        fail_to_read(subject, error.message());
    }
    budget.admit_file(size, subject);
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        fail_to_read(subject, std::generic_category().message(errno));
    }
    std::vector<std::byte> bytes(static_cast<std::size_t>(size));
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        fail_to_read(subject, "it ended early");
    }
    return bytes;
}

BufferFiles::BufferFiles(const fs::path& folder, const fs::path& also_allowed, Budget& budget)
    : folder_(real_folder(folder)), also_allowed_(real_folder(also_allowed)), budget_(budget) {}

fs::path BufferFiles::locate(std::string relative, const std::string& subject) const {
    // Exporters on Windows write backslashes.
    std::replace(relative.begin(), relative.end(), '\\', '/');
    // "/??/" is one more way to a host on Windows.
    if (is_url(relative) || relative.starts_with("/?")) {
        throw Unusable(subject + "is a URL, and those are never read");
    }
    constexpr std::size_t longest_path = 4096;
    if (relative.size() > longest_path || relative.find('\0') != std::string::npos) {
        throw Unusable(subject + "is not a valid path");
    }
    if (folder_.empty()) {
        throw Unusable(subject + "is a file, and there is no folder to read it from");
    }
    // Dots go first, as in any URI. Left in, "absent/../link" would hide its link from the next
    // step.
    const fs::path named =
        (folder_ / std::u8string(relative.begin(), relative.end())).lexically_normal();
    std::error_code error;
    fs::path real = fs::weakly_canonical(named, error);
    const fs::path& reached = error ? named : real;
    if (!lies_in(reached, folder_) && !lies_in(reached, also_allowed_)) {
        throw Unusable(subject + "leads outside the model's folder, which has not been allowed");
    }
    if (error) {
        fail_to_read(subject, error.message());
    }
    return real;
}

Bytes BufferFiles::read(const Json& uri) {
    const std::string written(uri.text());
    const std::string subject = uri.describe(in_quotes(written) + ' ');
    const std::string decoded = decode_percents(written);
    fs::path path = is_utf8(decoded) ? locate(decoded, subject) : fs::path();
    if (std::error_code error; !fs::exists(path, error)) {
        // Some exporters write a file's name as it is, percent signs and all.
        path = locate(written, subject);
        if (!is_utf8(decoded) && !fs::exists(path, error)) {
            throw Unusable(subject + "has percent-escapes that are not UTF-8");
        }
    }
    const Bytes bytes = contents_.get(path, [&] { return read_file(path, subject, budget_); });
    if (is_lfs_pointer(bytes)) {
        throw Unusable(subject + "is a Git LFS pointer: run git lfs pull");
    }
    return bytes;
}

}  // namespace orrery::gltf
