package fixture_pkg;
  typedef enum logic [1:0] {Read, Write = 2'd2} kind_e;

  typedef struct packed {
    kind_e             kind;
    logic signed [6:0] offset;
    logic [1:0][3:0]   nibbles;
  } packet_t;

  typedef enum logic [3:0] {
    None, Error, Fatal, Stop, Finish, Warning, MissingImage, Assertion, FinalAssertion
  } fault_e;
endpackage
