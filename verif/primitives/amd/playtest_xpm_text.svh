// XPM takes its options in either letter case, and reset values as hexadecimal text.
  function automatic bit [159:0] to_lower_case(bit [159:0] text);
    for (int i = 0; i < 20; i++) if (text[8*i+:8] >= "A" && text[8*i+:8] <= "Z") text[8*i+5] = 1;
    return text;
  endfunction
  function automatic bit [1023:0] parse_hexadecimal(bit [2047:0] text);
    for (int i = 0; i < 256; i++) parse_hexadecimal[4*i+:4] = text[8*i+:4] + (text[8*i+6] ? 4'd9 : 4'd0);
  endfunction
