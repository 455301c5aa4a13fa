#include "support/baseline.h"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>

namespace tussock::test {
namespace {

BaselineTable parse_text(const std::string& text) {
  std::istringstream input(text);
  return parse_baselines(input);
}

TEST(Baseline, RejectsOnlyValuesWorseThanTolerance) {
  const BaselineTable table = parse_text("# Comment\n\nrecall higher 0.75 0.25  # Comment\nerror lower 0.5 0.25\n");
  ASSERT_EQ(table.size(), 2U);
  EXPECT_TRUE(table.at("recall").accepts(2));
  EXPECT_TRUE(table.at("recall").accepts(0.5));
  EXPECT_FALSE(table.at("recall").accepts(0.49));
  EXPECT_TRUE(table.at("error").accepts(0));
  EXPECT_TRUE(table.at("error").accepts(0.75));
  EXPECT_FALSE(table.at("error").accepts(0.76));
}

TEST(Baseline, RejectsNan) {
  EXPECT_FALSE(Baseline{.is_higher_better = true}.accepts(NAN));
  EXPECT_FALSE(Baseline{.is_higher_better = false}.accepts(NAN));
}

TEST(Baseline, RejectsMalformedAndDuplicateLines) {
  for (const char* text : {"a higher 1", "a up 1 0", "a higher 1 -1", "a higher 1 0 2", "a lower 1 0\na lower 2 0"}) {
    EXPECT_THROW(parse_text(text), std::runtime_error) << text;
  }
}

TEST(Baseline, MissingEntryFailsTest) {
  EXPECT_FALSE(get_baselines().empty());
  EXPECT_NONFATAL_FAILURE(expect_baseline("missing.entry", 1), "no entry missing.entry");
}

}  // namespace
}  // namespace tussock::test
