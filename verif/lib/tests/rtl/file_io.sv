// Reads and writes the files that plusargs name, on the first clock edge.
module file_io (
    input  logic       clk_i,
    output logic [7:0] word_o,
    output logic       flag_o
);
  logic [7:0] words[4];
  logic is_done = 1'b0;
  string name;
  int file;

  assign word_o = words[0];
  initial flag_o = $test$plusargs("flag");

  always @(posedge clk_i) begin
    is_done <= 1'b1;
    if (!is_done && $value$plusargs("write=%s", name)) begin
      file = $fopen(name, "a");
      $fdisplay(file, "5a");
      $fclose(file);
    end
    if (!is_done && $value$plusargs("update=%s", name)) begin
      file = $fopen(name, "r+");
      $fwrite(file, "77");
      $fclose(file);
    end
    if (!is_done && $value$plusargs("image=%s", name)) $readmemh(name, words);
  end
endmodule
