playtest_model(Semantics DECLARATION rtl/semantics.toml OPTIMISE -O0)
playtest_model(Femtoseconds DECLARATION rtl/femtoseconds.toml OPTIMISE -O0)
playtest_unit_test(semantics_tests MODELS Semantics Femtoseconds SOURCES semantics_test.cpp)
