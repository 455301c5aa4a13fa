#include "eval/confusion_matrix.h"

#include <gtest/gtest.h>

namespace tussock::eval {
namespace {

TEST(ConfusionMatrix, RatesCoverOnlyClassifiedCells) {
  ConfusionMatrix confusion(3);
  EXPECT_FALSE(confusion.compute_mean_true_positive_rate());
  confusion.add_cells(1, 1, 6);
  confusion.add_cells(1, 3, 2);
  confusion.add_cells(2, 2, 1);
  confusion.add_cells(2, 1, 1);
  confusion.add_cells(2, 0, 10);
  EXPECT_EQ(confusion.compute_mean_true_positive_rate(), (0.75 + 0.5) / 2);
  EXPECT_EQ(confusion.compute_accuracy(), 0.7);
  EXPECT_EQ(confusion.compute_coverage(), 0.5);
  EXPECT_FALSE(confusion.compute_true_positive_rate(3));
}

}  // namespace
}  // namespace tussock::eval
