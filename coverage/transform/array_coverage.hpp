// Functional coverage of the array: its instructions, its transforms and its host port.
#pragma once

#include <playtest/coverage.hpp>

#include "agents/axi_lite.hpp"
#include "models/transform/driver.hpp"

namespace transform {

/// An instruction that the DUT has retired, with the hazards that it met.
struct RetiredInstruction {
  int cluster = 0;
  ExecutionRecord step;
  bool input_stalled = false;   // It waited for an empty source link.
  bool output_stalled = false;  // It waited for a full destination link.
  bool forwarded = false;       // It read the previous instruction's result.
  int competing_stores = 0;     // For a remote access: the other pending remote stores.
};

class InstructionCoverage : public playtest::Covergroup<RetiredInstruction> {
 public:
  InstructionCoverage(Component& parent, playtest::AnalysisPort<RetiredInstruction>& retired)
      : Covergroup{parent, "instructions", retired} {
    using playtest::each_value;
    const auto make_optional_if = [](bool condition, auto value) {
      return condition ? std::optional{value} : std::nullopt;
    };

    auto& pe = point(
        "pe", [](auto& r) { return (r.cluster * pe_count) + r.step.pe; }, each_value(0, (2 * pe_count) - 1));
    auto& op = point("op", [](auto& r) { return r.step.instruction.op; });
    cross("op_on_pe", {op, pe});

    auto& branch =
        point("branch",
              [=](auto& r) {
                const Instruction& i = r.step.instruction;
                return make_optional_if(i.is_branch(), (2 * int{i.op == Opcode::blt}) + int{i.flag});
              },
              {{"beq", 0}, {"bne", 1}, {"blt", 2}, {"bge", 3}});
    cross("branch_outcomes", {branch, point("taken", [](auto& r) { return r.step.branched; })});
    point("again",
          [=](auto& r) { return make_optional_if(r.step.instruction.again, r.step.instruction.is_branch()); },
          {{"on_a_branch", true}, {"on_another", false}});
    event("forwarded", &RetiredInstruction::forwarded);
    point("saturation",
          [=](auto& r) {
            return make_optional_if(
                r.step.instruction.op == Opcode::adds && r.step.result != r.step.a + r.step.b,
                r.step.a >> 31);
          },
          {{"high", 0}, {"low", 1}});

    const playtest::Bins each_link{{"north", 1}, {"east", 2}, {"south", 4}, {"west", 8}};
    const playtest::Bins several{playtest::any_of("two", {3, 5, 6, 9, 10, 12})};
    auto& takes =
        point("takes", [](auto& r) { return r.step.instruction.get_source_links(); }, each_link + several);
    auto& sends = point("sends", [](auto& r) { return r.step.instruction.sends; }, each_link + several);
    cross("takes_and_stalls", {takes, point("input_stalled", &RetiredInstruction::input_stalled)});
    cross("sends_and_stalls", {sends, point("output_stalled", &RetiredInstruction::output_stalled)});

    auto& access =
        point("access",
              [=](auto& r) {
                return make_optional_if(r.step.instruction.uses_ram(), r.step.instruction.op == Opcode::st);
              },
              {{"load", false}, {"store", true}});
    auto& ram = point(
        "ram", [](auto& r) { return int{r.step.is_remote()} + int{r.step.get_ram_owner() != r.step.pe}; },
        {{"local", 0}, {"own_by_interconnect", 1}, {"remote", 2}});
    auto& competitors = point(
        "competing_stores", [=](auto& r) { return make_optional_if(r.step.is_remote(), r.competing_stores); },
        {{"none", 0}, {"one", 1}, {"more", 2, pe_count}});
    cross("accesses", {access, ram});
    cross("collisions", {access, competitors});
  }
};

/// A vertex that enters a cluster, with its expected result.
struct VertexSample {
  Routine routine = Routine::scale;
  bool chained = false;
  TransformParameters parameters;  // Only those that the routine uses.
  Vertex vertex{};
  Vertex result{};
};

class TransformCoverage : public playtest::Covergroup<VertexSample> {
 public:
  TransformCoverage(Component& parent, playtest::AnalysisPort<VertexSample>& vertices)
      : Covergroup{parent, "transforms", vertices} {
    const playtest::Bins numbers{{"lowest", INT32_MIN},
                                 {"negative", INT32_MIN + 1, -1},
                                 {"zero", 0},
                                 {"positive", 1, INT32_MAX - 1},
                                 {"highest", INT32_MAX}};
    constexpr Angle quarter = max_angle / 2;
    auto& routine =
        point("routine", &VertexSample::routine,
              {{"scale", Routine::scale}, {"rotate", Routine::rotate}, {"one_pe", Routine::one_pe}});
    auto& axis = point("axis", [](auto& t) {
      return t.routine == Routine::rotate ? std::optional{t.parameters.about} : std::nullopt;
    });
    auto& angle = point("angle", [](auto& t) { return t.parameters.angle; },
                        {{"below_minus_pi", INT32_MIN, -max_angle - 1},
                         {"minus_pi", -max_angle},
                         {"third_quadrant", -max_angle + 1, -quarter - 2},
                         {"minus_half_pi", -quarter - 1, -quarter},
                         {"fourth_quadrant", -quarter + 1, -1},
                         {"zero", 0},
                         {"first_quadrant", 1, quarter - 1},
                         {"half_pi", quarter, quarter + 1},
                         {"second_quadrant", quarter + 2, max_angle - 1},
                         {"pi", max_angle},
                         {"above_pi", max_angle + 1, INT32_MAX}});
    auto& x = point("x", [](auto& t) { return t.vertex[0]; }, numbers);
    auto& scale = point("scale", [](auto& t) { return t.parameters.scale[0]; }, numbers);
    auto& result = point("result", [](auto& t) { return t.result[0]; }, numbers);
    cross("angle_by_axis", {axis, angle});
    cross("chained_by_axis", {axis, point("chained", &VertexSample::chained)});
    cross("factors", {x, scale});
    cross("result_by_routine", {routine, result});
    cross("result_by_axis", {axis, result});
  }
};

class HostCoverage : public playtest::Covergroup<playtest::AxiLiteTransfer> {
 public:
  HostCoverage(Component& parent, playtest::AnalysisPort<playtest::AxiLiteTransfer>& transfers)
      : Covergroup{parent, "host", transfers} {
    auto& region = point("region", [](auto& t) { return decode_address(t.address).region; });
    cross("accesses", {region, point("write", &playtest::AxiLiteTransfer::write)});
    point("strobes", [](auto& t) { return t.strobes; }, {{"none", 0}, {"some", 1, 14}, {"all", 15}});
    event("unaligned", [](auto& t) { return t.address % 4 != 0; });
    event("code_while_running", [](auto& t) {
      return t.write && t.strobes == 0xf && t.error && decode_address(t.address).region == Region::code;
    });
  }
};

}  // namespace transform
