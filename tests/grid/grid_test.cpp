#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>
#include <set>
#include <terrella/core/error.hpp>
#include <terrella/grid/geodesic_grid.hpp>

namespace terrella {
namespace {

class EveryCell : public testing::TestWithParam<int> {
 protected:
  EveryCell() {
    for (int patch = 0; patch < 10; ++patch) {
      for (int x = 0; x < GetParam(); ++x) {
        for (int y = 1; y <= GetParam(); ++y) columns.push_back(grid.column(patch, x, y));
      }
    }
    columns.push_back(grid.column(Column::north_pole_patch, 0, 0));
    columns.push_back(grid.column(Column::south_pole_patch, 0, 0));
  }

  double area(Column column) const {
    const Around<Vec3> corners = grid.outline(column);
    const Vec3 middle = grid.centre(column);
    double sum = 0;
    for (int i = 0; i < corners.size(); ++i) {
      const Vec3& a = corners[i];
      const Vec3& b = corners[i + 1];
      sum += 2 * std::atan2(glm::dot(middle, glm::cross(a, b)),
                            1 + glm::dot(middle, a) + glm::dot(a, b) + glm::dot(b, middle));
    }
    return sum;
  }

  GeodesicGrid grid{GetParam()};
  std::vector<Column> columns;
};

INSTANTIATE_TEST_SUITE_P(Grid, EveryCell, testing::Values(2, 3, 8, 16, 32));

TEST_P(EveryCell, HasOneAddressAndTwelveArePentagons) {
  EXPECT_EQ(std::ssize(std::set(columns.begin(), columns.end())), grid.column_count());
  EXPECT_EQ(std::ranges::count_if(columns, [&](Column c) { return grid.is_pentagon(c); }), 12);
  const std::set known(columns.begin(), columns.end());
  for (int patch = 0; patch < 10; ++patch) {
    for (int x = -2; x <= GetParam() + 2; ++x) {
      for (int y = -2; y <= GetParam() + 2; ++y) ASSERT_TRUE(known.contains(grid.column(patch, x, y)));
    }
  }
}

TEST_P(EveryCell, NeighboursAreMutualAndShareTheirCornersExactly) {
  for (const Column column : columns) {
    const Around<Column> around = grid.neighbours(column);
    const Around<Vec3> corners = grid.outline(column);
    ASSERT_EQ(around.size(), grid.is_pentagon(column) ? 5 : 6);
    ASSERT_EQ(std::ssize(std::set(around.begin(), around.end())), around.size());
    for (int i = 0; i < around.size(); ++i) {
      const Around<Column> back = grid.neighbours(around[i]);
      const auto side = int(std::ranges::find(back, column) - back.begin());
      ASSERT_LT(side, back.size());
      ASSERT_EQ(grid.outline(around[i])[side - 1], corners[i]);
      ASSERT_EQ(grid.outline(around[i])[side], corners[i - 1]);
    }
  }
}

TEST_P(EveryCell, OutlinesTileTheSphereEvenly) {
  double total = 0;
  double least = 100;
  double most = 0;
  for (const Column column : columns) {
    total += area(column);
    if (grid.is_pentagon(column)) continue;
    least = std::min(least, area(column));
    most = std::max(most, area(column));
  }
  EXPECT_NEAR(total, 4 * std::numbers::pi, 1e-9);
  EXPECT_LE(most / least, 1.10);
}

TEST_P(EveryCell, HoldsEveryPositionInsideItsOutline) {
  for (const Column column : columns) {
    const Vec3 middle = grid.centre(column);
    const Around<Vec3> corners = grid.outline(column);
    ASSERT_EQ(grid.column_at(middle * 1e7), column);
    for (int i = 0; i < corners.size(); ++i) {
      for (const double along : {0.0, 0.1, 0.5, 0.8}) {
        for (const double out : {0.6, 0.9, 0.97, 0.99999}) {
          ASSERT_EQ(grid.column_at(glm::mix(middle, glm::mix(corners[i], corners[i + 1], along), out)), column);
        }
      }
    }
  }
}

TEST_P(EveryCell, SteppingBackUndoesAStep) {
  for (const Column column : columns) {
    const int sides = grid.neighbours(column).size();
    for (int side = 0; side < sides; ++side) {
      for (const bool bear_left : {false, true}) {
        const Heading start = {column, side, bear_left};
        const Heading moved = grid.step(start);
        ASSERT_EQ(moved.column, grid.neighbours(column)[side]);
        ASSERT_EQ(grid.step_back(moved), start);
        ASSERT_EQ(grid.turn(grid.turn(start, -8), 8 + sides), start);
        // Straight on, or at a pentagon as nearly as can be.
        const Vec3 here = grid.centre(moved.column);
        const Vec3 onward = grid.centre(grid.step(moved).column) - here;
        ASSERT_GT(glm::dot(glm::normalize(onward), glm::normalize(here - grid.centre(column))), 0.6);
      }
    }
  }
}

TEST_P(EveryCell, EveryRingIsItsBreadthFirstLayer) {
  // The larger globes are too slow to do in full, so they get a stride that still visits every pentagon.
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (GetParam() > 3 && i % std::size_t(GetParam() * GetParam() / 3) != 0 && !grid.is_pentagon(columns[i])) continue;
    std::set<Column> seen = {columns[i]};
    std::set<Column> layer = seen;
    for (int steps = 0; steps <= (GetParam() > 8 ? 12 : 3 * GetParam() + 1); ++steps) {
      std::vector<Column> ring = grid.ring(columns[i], steps);
      std::vector<Column> disk = grid.disk(columns[i], steps);
      std::ranges::sort(ring);
      std::ranges::sort(disk);
      ASSERT_TRUE(std::ranges::equal(ring, layer));
      ASSERT_TRUE(std::ranges::equal(disk, seen));
      layer.clear();
      for (const Column column : ring) {
        for (const Column next : grid.neighbours(column)) {
          if (seen.insert(next).second) layer.insert(next);
        }
      }
    }
  }
}

TEST_P(EveryCell, CentresCoincideWithThoseOfTheFinerGrid) {
  const GeodesicGrid finer(2 * GetParam());
  for (const Column column : columns) {
    ASSERT_EQ(grid.centre(column), finer.centre(finer.column(column.patch(), 2 * column.x(), 2 * column.y())));
  }
}

TEST(Grid, AWalkThroughPentagonsBearsLeftAndRightByTurns) {
  const GeodesicGrid grid(4);
  const Heading to_pole = {grid.column(0, 0, 1), 4, true};
  const Heading left = grid.step(to_pole);
  ASSERT_TRUE(left.column.is_pole());
  EXPECT_FALSE(left.bear_left);
  const Heading right = grid.step({to_pole.column, to_pole.side, left.bear_left});
  EXPECT_EQ(grid.turn(right, 1).side, left.side);
}

TEST(Grid, IsExactAtTheSizeOfEarth) {
  const GeodesicGrid grid = GeodesicGrid::with_spacing(1 / 6'371'000.0);
  ASSERT_EQ(grid.resolution(), 1 << 23);
  std::mt19937 engine(1);
  const auto coordinate = [&](unsigned edges) {
    return int(engine() % edges == 0 ? engine() % 2 : engine() % (1U << 23));
  };
  for (int i = 0; i < 20'000; ++i) {
    const Column column = grid.column(int(engine() % 10), coordinate(4), coordinate(4));
    ASSERT_EQ(grid.column_at(glm::mix(grid.centre(column), grid.outline(column)[i], 0.9999)), column);
  }
}

TEST(Grid, RefusesWhatIsNotOnIt) {
  EXPECT_THROW(GeodesicGrid(1), UsageError);
  const GeodesicGrid grid(16);
  EXPECT_THROW(grid.column(12, 0, 1), UsageError);
  EXPECT_THROW(grid.column(0, 19, 1), UsageError);
  EXPECT_THROW(grid.column_at({0, 0, 0}), UsageError);
  EXPECT_THROW(grid.column_at({NAN, 0, 1}), UsageError);
}

}  // namespace
}  // namespace terrella
