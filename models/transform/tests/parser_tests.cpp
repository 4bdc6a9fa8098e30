// Tests of the assembler and the OBJ reader, on valid and malformed files.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "models/transform/assembler.hpp"
#include "models/transform/mesh.hpp"
#include "models/transform/unit.hpp"

namespace transform {
namespace {

class ParserTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(directory.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(directory); }

  std::string write_file(const std::string& text, const std::string& name = "file") const {
    std::ofstream{directory + "/" + name} << text;
    return directory + "/" + name;
  }
  /// Returns the error message of `read` on a file holding `text`, without the directory.
  template <class Read>
  std::string get_error_message(Read read, const std::string& text) const {
    try {
      read(write_file(text));
    } catch (const std::runtime_error& error) {
      std::string message = error.what();
      for (std::size_t offset = 0; (offset = message.find(directory)) != std::string::npos;)
        message.erase(offset, directory.size() + 1);
      return message;
    }
    return "no error";
  }
  /// Runs `text` on the exit PE, and returns the output words.
  std::deque<Word> run_program(const std::string& text) const {
    const ClusterProgram program = assemble_file(write_file(".pe 1, 3\n" + text));
    UnitModel unit;
    for (const auto& [offset, word] : program[exit_pe].code)
      unit.write_word(get_code_address(0, exit_pe, offset), word);
    for (const auto& [offset, word] : program[exit_pe].data)
      unit.write_word(get_data_address(0, exit_pe, offset), word);
    unit.write_word(control_address, get_run_bit(0));
    unit.run_until_idle();
    return unit.outputs[0];
  }

  std::string directory = testing::TempDir() + "transform é XXXXXX";
};

TEST_F(ParserTest, EncodesAsDocumented) {
  const ClusterProgram program =
      assemble_file(write_file(".pe 1, 1\nhere: add r3|east, west, -2\nagain\nbne r1, r2, here\nli r4, -1"));
  const std::map<int, Word> words{{0, 0x490ffffe}, {1, 0x24002002}, {2, 0xe013ffff}, {3, 0}};
  EXPECT_EQ(program[5].code, words);
  EXPECT_EQ(program[0].code, (std::map<int, Word>{{0, 0}}));
}

TEST_F(ParserTest, RunsEachInstruction) {
  const std::deque<Word> words = run_program(R"(
      .data 5, 0x7ffffff0, -7
      ld r0, 5
      ld r1, -2048 + 7 * 128 + 6
      add east, r0, 0x20
      adds east, r0, 0x20
      sub east, r1, 3
      and east, r1, 15
      or east, r1, 2
      xor east, r1, 1
      not east, r1
      shl east, r1, 28
      srl east, r1, 28
      sra east, r1, 1
      mul east, r0, r1
      st r1, 9
      li r2, 9
      ld east, r2
      loop
      sub r2|east, r2, 4
      blt r2, 0, end
      again
  end: bge r2, 0, end)");
  EXPECT_EQ(words, (std::deque<Word>{0x80000010, 0x7fffffff, -10U, 9, -5U, -8U, 6, 0x90000000, 15, -4U,
                                     0x80000070, -7U, 5, 1, -3U}));
}

TEST_F(ParserTest, AcceptsMacrosIncludesAndAnyCaseOrLineEnding) {
  write_file(
      "\xef\xbb\xbf.MACRO Twice to, n ; A comment.\r\n\r\n.registers t\r\n\tLI t, n\r\n  Add to, t, "
      "t\r\n.END\r\n",
      "my macros.s");
  EXPECT_EQ(
      run_program(".include \"my macros.s\"\n.include my macros.s\n.define N, 3\ntwice EAST, N * 2 - 1"),
      std::deque<Word>{10});
}

TEST_F(ParserTest, ReportsLineOfAssemblyError) {
  std::string exponential_macros;
  for (int i = 0; i < 20; ++i) {
    const std::string call = "m" + std::to_string(i + 1) + "\n";
    exponential_macros += ".macro m" + std::to_string(i) + "\n" + call + call + ".end\n";
  }
  std::string long_program = ".pe 0, 0\n";
  for (int i = 0; i < code_word_count; ++i) long_program += "halt\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\nadd r0, r0, 1", "file:2: a .pe line must come first"},
      {".pe 0, 4", "file:1: 4 is not from 0 to 3"},
      {".pe 0, 0\n.pe 0, 0", "file:2: this PE already has a program"},
      {".pe 0, 0\nfrob r0", "file:2: unknown instruction \"frob\""},
      {".pe 0, 0\nadd r0, r1", "file:2: add takes 3 operands, not 2"},
      {".pe 0, 0\nadd r0, , r1", "file:2: an operand is missing"},
      {".pe 0, 0\nmov r28, r1", "file:2: \"r28\" is not a register or a link"},
      {".pe 0, 0\nmov r1|r2, r1", "file:2: a result can go to only one register"},
      {".pe 0, 0\nmov r1 east, r1", "file:2: expected | between"},
      {".pe 0, 0\nmov north, r1", "file:2: this link leads off the edge"},
      {".pe 0, 0\nadd r0, r0, 2048", "file:2: 2048 is not from -2048 to 2047"},
      {".pe 0, 0\nshl r0, r0, 32", "file:2: 32 is not from 0 to 31"},
      {".pe 0, 0\nld r0, 128", "file:2: 128 is not from -2048 to 127"},
      {".pe 0, 0\nli r0, 1.5", "file:2: \"1.5\" is not a 32-bit integer"},
      {".pe 0, 0\nli r0, 1 +", "file:2: a number is missing"},
      {".pe 0, 0\njump there\nhalt", "file:2: this PE has no label \"there\""},
      {".pe 0, 0\na: halt\na: halt", "file:3: this PE already has a label"},
      {".pe 0, 0\nhalt\na: again", "file:3: again is part of the instruction before it"},
      {".pe 0, 0\n.data 127, 1, 2", "file:2: a PE has only 128 words"},
      {".define east, 1", "file:1: \"east\" is already defined"},
      {".include none.s", "file:1: there is no file \"none.s\""},
      {".macro m\nhalt", "file:1: this macro has no .end"},
      {".macro m\nm\n.end\nm", "file:2: macros nest over 32 deep"},
      {".macro m\n.oops\n.end\nm", "file:2: unknown directive \".oops\"\n  in m, called at file:4"},
      {long_program, "file:257: a PE holds at most 255 instructions"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_EQ(get_error_message(assemble_file, text).substr(0, message.size()), message);
  EXPECT_NE(get_error_message(assemble_file, exponential_macros + "m0").find("expands to more than"),
            std::string::npos);
}

TEST_F(ParserTest, LoadsTypicalMesh) {
  const Mesh mesh = read_obj(
      write_file("\xef\xbb\xbf# A square.\r\nmtllib a b.mtl\r\no thing\r\n\r\nv 0 0 0\r\nv\t+1.5e0 0 "
                 "-0.25 1\r\nV 1 1 0 0.2 0.3 0.4 # Colour.\r\n"
                 "v 0 \\\r\n 1 0\r\nvn 0 0 1\r\nvt 0 0\r\ns off\r\nf 1/1/1 2//1 -2/1 -1\r\nl 1 5 3\r\nf 2 "
                 "1 4\r\nv .5 .5 1"));
  EXPECT_EQ(mesh.vertices.size(), 5U);
  EXPECT_EQ(mesh.vertices[1], (Vertex{98'304, 0, -16'384}));
  EXPECT_EQ(mesh.edges, (std::vector<MeshEdge>{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 3}, {2, 3}, {2, 4}}));
}

TEST_F(ParserTest, ReportsLineOfMeshError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"v 0 0", "file:2: a vertex needs x, y and z"},
      {"v 0 1,5 0", "file:2: \"1,5\" is not a number"},
      {"v 0 nan 0", "file:2: \"nan\" is not within +-32768"},
      {"v 0 32768 0", "file:2: \"32768\" is not within +-32768"},
      {"f 1 1", "file:2: a face needs 3 vertices"},
      {"f 1 1 0", "file:2: there is no vertex 0"},
      {"f 1 1 -2", "file:2: there is no vertex -2"},
      {"f 1 1 3\nv 0 0 0", "file:2: there is no vertex 3"},
      {"f 1 1 x", "file:2: \"x\" is not a vertex number"},
      {"\ncurv 0 1", "file:3: \"curv\" is not a statement of a polygon mesh"},
      {std::string{"v\0 \0", 4}, "file:2: this is not UTF-8 text"},
      {"v 0 0 0\rv 1 1 1", "file:2: lines must end in LF or CRLF, not in CR alone"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_EQ(get_error_message(read_obj, "v 0 0 0\n" + text), message);
  EXPECT_EQ(get_error_message(read_obj, "# Nothing."), "file: the file has no vertices");
  EXPECT_THROW(read_obj(directory), std::runtime_error);
}

TEST(Wireframe, HasYUpAndDepthShading) {
  const auto pixels = draw_wireframe(
      {{{0, 0, 0}, {fixed_one, 0, 0}, {fixed_one, fixed_one, fixed_one}}, {{0, 1}, {1, 2}}}, 5);
  std::string picture;
  for (const std::uint32_t pixel : pixels) picture += pixel == 0 ? '.' : '#';
  EXPECT_EQ(picture, "....#....#....#....######");
  EXPECT_GT(pixels[4], pixels[24]);
}

}  // namespace
}  // namespace transform
