#include <playtest/component.hpp>

class CreditChecker : public Component {
 public:
  using Component::Component;

  void take_credit() { ++used_count_; }
  void return_credit() { check(used_count_-- > 0, "a credit was returned twice"); }

  void reset_phase() override { used_count_ = 0; }
  std::size_t outstanding() const override { return used_count_; }
  void check_phase() override { check_equal(0, used_count_, "the credits in use"); }

 private:
  std::size_t used_count_ = 0;
};
