cmake_minimum_required(VERSION 3.25)
project(fifo CXX)
find_package(Playtest REQUIRED)
enable_testing()

playtest_design(fifo DECLARATION design.toml PLAN plan.toml)
playtest_model(Fifo DESIGN fifo)
playtest_bench(fifo.block MODELS Fifo SOURCES fifo_bench.cpp)
