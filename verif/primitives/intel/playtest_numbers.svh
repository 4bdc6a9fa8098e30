// Reads the numbers that Intel's PLLs take as text.
  function automatic bit is_numeric_text(bit [255:0] text, int bit_count);
    for (int i = 0; i < bit_count; i += 8) if (text[i+:8] < "-" || text[i+:8] > "9") return 0;
    return bit_count % 8 == 0;
  endfunction

  // Returns a million times the decimal number in `text`, such as "-12.5 MHz".
  function automatic longint parse_millionths(bit [255:0] text);
    longint value = 0, scale = 1000000, sign = 1;
    bit is_fraction = 0;
    for (int i = 31; i >= 0; i--)
      if (text[8*i+:8] == "-") sign = -1;
      else if (text[8*i+:8] == ".") is_fraction = 1;
      else if (text[8*i+:8] >= "0" && text[8*i+:8] <= "9" && scale > 1) begin
        value = 10 * value + text[8*i+:4];
        if (is_fraction) scale /= 10;
      end
    return sign * value * scale;
  endfunction
