cmake_minimum_required(VERSION 3.25)
project(dma CXX)
find_package(Playtest REQUIRED)
enable_testing()

playtest_design(dma DECLARATION design.toml)
playtest_model(Dma DESIGN dma)
playtest_registers(DmaRegisters RDL dma.rdl)
playtest_bench(dma.top MODELS Dma SOURCES dma_bench.cpp LINK DmaRegisters)
