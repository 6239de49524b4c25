// What Linux tells through /sys and /proc. Where those are missing, the defaults hold.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include "platform/cpu.hpp"
#include "platform/platform.hpp"

namespace tblob::core {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// Empty if the file cannot be read.
std::string read_file(const std::string& path) {
  const NoCancellation uninterrupted;
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "re"));
  std::string text;
  std::array<char, 256> block{};
  while (file) {
    const std::size_t length = std::fread(block.data(), 1, block.size(), file.get());
    if (length == 0) break;
    text.append(block.data(), length);
  }
  return text;
}

std::int64_t leading_number(const char* text) { return std::strtoll(text, nullptr, 10); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

bool lists_cpu(std::string_view controllers) {
  const std::vector<std::string_view> names = split(controllers, ',');
  return std::find(names.begin(), names.end(), "cpu") != names.end();
}

/// The quota set on one cgroup folder, of either version; 0 if there is none.
double quota_in(const std::string& folder) {
  const std::string limits = read_file(folder + "/cpu.max");
  const std::size_t space = limits.find(' ');
  const bool unified = space != std::string::npos;
  const std::int64_t quota =
      leading_number((unified ? limits : read_file(folder + "/cpu.cfs_quota_us")).c_str());
  const std::int64_t period = leading_number(
      (unified ? limits.substr(space) : read_file(folder + "/cpu.cfs_period_us")).c_str());
  return quota > 0 && period > 0 ? static_cast<double>(quota) / static_cast<double>(period) : 0;
}

struct Mount {
  std::string folder;
  std::string_view cgroup;  ///< That which the folder shows: in a container, the container's own.
};

/// Where a hierarchy is usually mounted, and where it really is. That of version 2 has no
/// controllers.
std::vector<Mount> mounts_of(std::string_view controllers, std::string_view mountinfo) {
  std::vector<Mount> mounts{{std::string("/sys/fs/cgroup/").append(controllers), ""}};
  if (controllers.empty()) mounts[0].folder.pop_back();
  if (!controllers.empty()) mounts.push_back({"/sys/fs/cgroup/cpu", ""});
  for (const std::string_view line : split(mountinfo, '\n')) {
    // See proc_pid_mountinfo(5). The last three fields are the type, the source and the options.
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string_view type = fields.end()[-3];
    if (controllers.empty() ? type == "cgroup2" : type == "cgroup" && lists_cpu(fields.back()))
      mounts.push_back({std::string(fields[4]), fields[3] == "/" ? "" : fields[3]});
  }
  return mounts;
}

}  // namespace

CacheSizes read_cache_sizes() {
  CacheSizes sizes;
  sizes.follows_streams = !cpu_is_like_amd();
  // sysfs, because sysconf gives 0 on Arm and the sum over all dies on AMD.
  for (int index = 0; index < 6; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const std::int64_t level = leading_number(read_file(folder + "/level").c_str());
    const std::int64_t bytes = leading_number(read_file(folder + "/size").c_str()) * kKiB;
    if (level == 2 && bytes > 0) sizes.per_core = bytes;
    if (level >= 2 && bytes > 0) sizes.shared = bytes;
  }
  return sizes;
}

std::optional<int> cgroup_cpu_quota(const std::string& root) {
  std::optional<int> tightest;
  const std::string memberships = read_file(root + "/proc/self/cgroup");
  const std::string mountinfo = read_file(root + "/proc/self/mountinfo");
  for (const std::string_view line : split(memberships, '\n')) {
    // Each line is "id:controllers:path".
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string_view::npos) continue;
    const std::string_view controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && !lists_cpu(controllers)) continue;
    for (const Mount& mount : mounts_of(controllers, mountinfo)) {
      std::string path(line.substr(second + 1));
      if (path.starts_with(mount.cgroup)) path.erase(0, mount.cgroup.size());
      for (;; path.resize(path.rfind('/'))) {
        if (const double quota = quota_in(std::string(root).append(mount.folder).append(path));
            quota > 0) {
          const int cpus = static_cast<int>(std::clamp(quota, 1.0, 1e6));
          tightest = std::min(cpus, tightest.value_or(cpus));
        }
        if (path.find('/') == std::string::npos) break;
      }
    }
  }
  return tightest;
}

}  // namespace tblob::core
