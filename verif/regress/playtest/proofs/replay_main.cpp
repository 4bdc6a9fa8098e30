// Runs a Verilated model on commands from standard input, and writes an FST waveform to argv[1].
//   set NAME ADDRESS DIGITS   Writes a variable, or its word at ADDRESS if that is not "all". "-" keeps a
//   bit. eval TIME LABEL           Prints "@LABEL", evaluates the model, and records its values at TIME.
#include <cstdio>
#include <iostream>
#include <map>
#include <string>

#include "Vmodel.h"
#include "verilated_fst_c.h"
#include "verilated_syms.h"

namespace {

std::map<std::string, const VerilatedVar*> index_variables(VerilatedContext& context) {
  std::map<std::string, const VerilatedVar*> variables;
  for (const auto& [scope_name, scope] : *context.scopeNameMap()) {
    if (scope->varsp() == nullptr) continue;
    for (const auto& [name, variable] : *scope->varsp())
      variables[std::string{scope_name} + "." + name] = &variable;
  }
  return variables;
}

// Consumes digits from the end of `digits`. The element at an array's right bound is the least significant.
void write_bits(const VerilatedVar& variable, void* data, int dimension, std::string& digits) {
  if (dimension <= variable.udims()) {
    const int step = variable.left(dimension) > variable.right(dimension) ? 1 : -1;
    for (int offset = 0; offset < variable.elements(dimension); ++offset) {
      void* element = variable.datapAdjustIndex(data, dimension, variable.right(dimension) + (offset * step));
      write_bits(variable, element, dimension + 1, digits);
    }
    return;
  }
  auto* bytes = static_cast<unsigned char*>(data);
  for (unsigned bit = 0; bit < variable.entBits() && !digits.empty(); ++bit, digits.pop_back()) {
    if (digits.back() == '1') bytes[bit / 8] |= 1U << (bit % 8);
    if (digits.back() == '0') bytes[bit / 8] &= ~(1U << (bit % 8));
  }
}

void write_variable(const VerilatedVar& variable, const std::string& address, std::string digits) {
  const bool is_whole = address == "all";
  void* data =
      is_whole ? variable.datap() : variable.datapAdjustIndex(variable.datap(), 1, std::stoi(address));
  if (data != nullptr) write_bits(variable, data, is_whole ? 1 : 2, digits);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  VerilatedContext context;
  context.threads(1);
  context.traceEverOn(true);
  Vmodel model{&context};
  VerilatedFstC waveform;
  model.trace(&waveform, 99);
  waveform.open(argv[1]);
  const auto variables = index_variables(context);
  std::string command, first, second, digits;
  while (std::cin >> command >> first >> second) {
    if (command == "eval") {
      std::printf("@%s\n", second.c_str());
      model.eval();
      if (first != "-") waveform.dump(static_cast<uint64_t>(std::stoull(first)));
    } else if (std::cin >> digits; variables.contains(first)) {
      write_variable(*variables.at(first), second, digits);
    } else {
      std::printf("@missing %s\n", first.c_str());
    }
  }
  waveform.close();
}
