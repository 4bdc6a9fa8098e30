"""CMake projects: configuring, building and the manifest."""
