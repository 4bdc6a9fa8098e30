/// @file
/// Includes clocks, tests, sequences, in-order scoreboards and coverage. Constraints, keyed scoreboards,
/// registers, memories, backdoor access, images and audio have separate headers.
#pragma once

#include "playtest/clock.hpp"
#include "playtest/coverage.hpp"
#include "playtest/scoreboard.hpp"
#include "playtest/sequence.hpp"
#include "playtest/test.hpp"
