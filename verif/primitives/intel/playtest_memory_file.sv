// Reads a Memory Initialization File (.mif), or an Intel HEX file whose addresses count words.
module playtest_memory_file #(
    parameter int WIDTH = 1, DEPTH = 1
);
`ifdef VERILATOR
  typedef bit [WIDTH-1:0] word_t;
  word_t words[DEPTH];
  string path, token;
  int file;

  function automatic void fail(string message);
    $fatal(1, "%0s: %0s", path, message);
  endfunction

  function automatic bit is_word_character(int character);
    return character inside {["0" : "9"], ["A" : "Z"], ["a" : "z"], "_"};
  endfunction

  // Sets `token` to the next word, in upper case, or punctuation character. At the end of the file, it is empty.
  function automatic void read_token();
    int character;
    token = "";
    while (token == "") begin
      character = $fgetc(file);
      if (character < 0) return;
      if (character == "%") do character = $fgetc(file); while (character >= 0 && character != "%");
      else if (character == "-") begin
        character = $fgetc(file);
        if (character != "-") token = "-";
        if (character != "-") void'($ungetc(character, file));
        else do character = $fgetc(file); while (character >= 0 && character != "\n");
      end else if (is_word_character(character)) begin
        for (; is_word_character(character); character = $fgetc(file)) token = {token, string'(8'(character))};
        void'($ungetc(character, file));
      end else if (character > " " && character < 127) token = string'(8'(character));
    end
    token = token.toupper();
  endfunction

  function automatic void expect_token(string expected);
    if (token != expected) fail($sformatf("expected '%0s', but found '%0s'", expected, token));
    read_token();
  endfunction

  function automatic bit [WIDTH+31:0] parse_number(string digits, int radix);
    bit [WIDTH+31:0] number = 0;
    if (digits == "") fail("the file ends before END");
    for (int i = 0; i < digits.len(); i++) begin
      int unsigned digit = digits[i] >= "A" ? digits[i] - "A" + 10 : digits[i] - "0";
      if (digit >= radix) fail($sformatf("'%0s' is not a number of radix %0d", digits, radix));
      number = number * radix + digit;
    end
    return number;
  endfunction

  function automatic bit [WIDTH+31:0] read_number(int radix);
    bit is_negative = token == "-";
    bit [WIDTH+31:0] number;
    if (is_negative) read_token();
    number = parse_number(token, radix);
    read_token();
    return is_negative ? -number : number;
  endfunction

  // Words beyond DEPTH are dropped, as Quartus does.
  function automatic void store_word(int unsigned address, word_t word);
    if (address < DEPTH) words[address] = word;
  endfunction

  function automatic void read_mif();
    int address_radix = 16, data_radix = 16, radix, first, last, count;
    string key;
    while (token != "CONTENT") begin
      key = token;
      read_token();
      expect_token("=");
      radix = token == "BIN" ? 2 : token == "OCT" ? 8 : token == "HEX" ? 16 : 10;
      if (key == "ADDRESS_RADIX") address_radix = radix;
      if (key == "DATA_RADIX") data_radix = radix;
      read_token();
      expect_token(";");
    end
    read_token();
    expect_token("BEGIN");
    while (token != "END") begin
      last = -1;
      if (token == "[") begin
        read_token();
        first = int'(read_number(address_radix));
        repeat (2) expect_token(".");
        last = int'(read_number(address_radix));
        expect_token("]");
      end else first = int'(read_number(address_radix));
      expect_token(":");
      for (count = 0; count == 0 || token != ";"; count++) store_word(first + count, word_t'(read_number(data_radix)));
      read_token();
      // A range repeats its values.
      for (int i = first + count; i <= last && i < DEPTH; i++) words[i] = words[i-count];
    end
  endfunction

  function automatic int get_field(int first_byte, int byte_count);
    return int'(parse_number(token.substr(2 * first_byte, 2 * (first_byte + byte_count) - 1), 16));
  endfunction

  // A record has a byte count, a 16-bit address, a type, the data and a checksum.
  function automatic void read_hex();
    localparam int WORD_BYTES = (WIDTH + 7) / 8;
    int base = 0, count, size, sum;
    forever begin
      expect_token(":");
      if (token.len() < 10 || token.len() != 10 + 2 * get_field(0, 1)) fail({"the record :", token, " has a wrong length"});
      count = get_field(0, 1);
      sum = 0;
      for (int i = 0; i < count + 5; i++) sum += get_field(i, 1);
      if (sum % 256 != 0) fail({"the record :", token, " has a wrong checksum"});
      size = count < WORD_BYTES ? count : WORD_BYTES;
      case (get_field(3, 1))
        0:
        for (int i = 0; i < count; i += size)
          store_word(base + get_field(1, 2) + i / size, word_t'(parse_number(token.substr(8 + 2 * i, 7 + 2 * (i + size)), 16)));
        1: return;
        2: base = get_field(4, 2) << 4;
        4: base = get_field(4, 2) << 16;
        default: ;
      endcase
      read_token();
    end
  endfunction

  function automatic void read_file(string name);
    path = name;
    file = $fopen(path, "r");
    if (file == 0) fail("init_file cannot be opened. Its path is relative to data_dir");
    read_token();
    if (token == ":") read_hex();
    else read_mif();
    $fclose(file);
  endfunction
`endif
endmodule
