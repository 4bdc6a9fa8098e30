playtest_unit_test(false_pass_tests MODELS Fixture
  SOURCES conversion_test.cpp reset_domain_test.cpp ../main/google_test_reporter.cpp)
