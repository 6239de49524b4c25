#include <filesystem>
#include <fstream>
#include <map>

#include "support.hpp"

namespace tblob::test {
namespace {

/// The quota that a file system with these files gives.
std::optional<int> quota_with(const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  std::string root = fs::temp_directory_path() / "tblob-XXXXXX";
  REQUIRE(mkdtemp(root.data()) != nullptr);
  for (const auto& [path, text] : files) {
    fs::create_directories(fs::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }
  const std::optional<int> quota = core::cgroup_cpu_quota(root);
  fs::remove_all(root);
  return quota;
}

TEST_CASE("the CPU quota is read from either version of cgroups", "[platform]") {
  const std::string self = "/proc/self/cgroup";
  CHECK(!quota_with({}));
  CHECK(!quota_with({{self, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "max 100000\n"}}));
  CHECK(quota_with({{self, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "250000 100000\n"}}) == 2);
  CHECK(quota_with({{self, "0::/a/b\n"},
                    {"/sys/fs/cgroup/a/cpu.max", "300000 100000\n"},
                    {"/sys/fs/cgroup/a/b/cpu.max", "800000 100000\n"}}) == 3);
  CHECK(quota_with({{self, "3:cpuset:/x\n2:cpu,cpuacct:/docker/abc\n"},
                    {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                    {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}) == 1);
  CHECK(quota_with({{self, "2:cpu,cpuacct:/job\n"},
                    {"/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "400000\n"},
                    {"/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n"}}) == 4);
  // A container sees its own cgroup at the mount's root, and its sub-groups below that.
  const std::string mounts = "/proc/self/mountinfo";
  CHECK(quota_with(
            {{self, "2:cpuacct,cpu:/docker/abc/sub\n"},
             {mounts,
              "30 25 0:26 /docker/abc /groups/set ro - cgroup cgroup rw,cpuset\n"
              "31 25 0:27 /docker/abc /groups/time ro master:9 - cgroup cgroup rw,cpuacct,cpu\n"},
             {"/groups/time/sub/cpu.cfs_quota_us", "500000\n"},
             {"/groups/time/sub/cpu.cfs_period_us", "100000\n"}}) == 5);
  CHECK(quota_with({{self, "0::/pod/sub\n"},
                    {mounts, "31 25 0:27 /pod /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"},
                    {"/sys/fs/cgroup/sub/cpu.max", "600000 100000\n"}}) == 6);
  CHECK(!quota_with({{self, "1:cpu:/\n"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}));
}

}  // namespace
}  // namespace tblob::test
