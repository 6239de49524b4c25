#include "threads/shares.hpp"

#include <numeric>

#include "support.hpp"
#include "threads/governor.hpp"

namespace tblob::test {

TEST_CASE("a thread starts in its own lane, and every share is claimed once", "[threads]") {
  Random random(1);
  for (const int threads : {2, 3, 64, 65, core::kMaxThreads}) {
    const auto division = core::Division::of(random.between(threads, 100 * threads), threads);
    REQUIRE(division.threads == threads);
    core::SharedWork work(division, false, nullptr, nullptr);
    std::vector<core::Claims> present;
    for (int i = 0; i < (threads + 1) / 2; ++i) {
      present.emplace_back(work, work.take_seat(threads - 1));
      CHECK(present.back().share() == division.start_of_lane(present.back().seat()));
    }
    std::vector<int> claimed(division.shares);
    while (!present.empty()) {
      const auto one = present.begin() + random.between(0, std::ssize(present) - 1);
      ++claimed[one->share()];
      if (one->next(); !*one) present.erase(one);
    }
    CHECK(claimed == std::vector(division.shares, 1));
  }
}

TEST_CASE("callers work alone for a while after help has cost more than it gave", "[threads]") {
  using namespace std::chrono_literals;
  core::Governor governor;
  const core::Clock::time_point now = core::Clock::now();
  for (int call = 0; call < 1000; ++call) governor.record(100us, now);
  governor.record(-1s, now);
  governor.record(-3ms, now);
  CHECK(governor.allows_help(now));
  governor.record(-3ms, now);
  CHECK_FALSE(governor.allows_help(now + 100ms));
  CHECK(governor.allows_help(now + 1s));
}

TEST_CASE("short calls wake a helper only when many come in a row", "[threads]") {
  using namespace std::chrono_literals;
  for (const core::Duration gap : {core::Duration(10us), core::Duration(8ms)}) {
    core::Governor governor;
    core::Clock::time_point now = core::Clock::now();
    int wakes = 0;
    for (int call = 0; call < 100; ++call, now += gap) {
      wakes += governor.is_worth_waking(2, now) ? 1 : 0;
      governor.record(0us, now);
    }
    CHECK((gap < 1ms ? wakes > 0 && wakes < 20 : wakes == 0));
    CHECK(governor.is_worth_waking(1000, now));
  }
}

}  // namespace tblob::test
