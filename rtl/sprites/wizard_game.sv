// The demonstration game, as an APB requester. A step reads the bats' collisions, moves everything, and writes the
// whole scene. After a reset it writes the opening scene.
module wizard_game
  import sprite_pkg::*;
  import wizard_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic step_i,  // Not during a step.
    input pad_t pad_i,

    output logic        psel_o,
    output logic        penable_o,
    output logic        pwrite_o,
    output logic [ 9:0] paddr_o,
    output logic [31:0] pwdata_o,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [31:0] prdata_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic        pready_i
);
  localparam logic [31:0] NightSky = 32'h113;
  localparam logic [9:0] FirstBat = 10'h00c, SecondBat = 10'h01c, LastImage = 10'h0f8;

  typedef enum logic [2:0] {Idle, Move, Load, Setup, Access} state_e;

  state_e state_q;
  wizard_t wizard;
  bolts_t bolts;
  bats_t bats;
  logic ended;

  assign ended = penable_o && pready_i;

  wizard_rules u_rules (
      .clk_i, .rst_ni, .collide_i(ended && !pwrite_o), .bat_i(paddr_o[4]), .bites_i(prdata_i[Player]),
      .hit_by_i(prdata_i[Player+1+:Bolts]), .move_i(state_q == Move), .pad_i,
      .wizard_o(wizard), .bolts_o(bolts), .bats_o(bats)
  );

  function automatic logic [31:0] get_write_data();
    object_t shown = get_object(paddr_o[7:4], wizard, bolts, bats);
    point_t camera = '{y: -12'(wizard.shake[1:0]), x: 12'(get_camera_x(wizard.x))};
    if (paddr_o[9]) get_write_data = paddr_o[2] ? NightSky : pack_point(camera);
    else if (paddr_o[3]) get_write_data = 32'(shown.image);
    else get_write_data = paddr_o[2] ? pack_point(shown.position) : pack_control(shown.control);
  endfunction

  function automatic logic [9:0] get_next_address();
    unique case (paddr_o)
      FirstBat: get_next_address = SecondBat;
      SecondBat: get_next_address = '0;
      LastImage: get_next_address = CameraAddress;
      BackgroundAddress: get_next_address = FirstBat;
      default: get_next_address = paddr_o + (word_e'(paddr_o[3:2]) == Image ? 10'd8 : 10'd4);
    endcase
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Load;
    end else begin
      unique case (state_q)
        Idle: begin
          if (step_i) state_q <= Load;
          else state_q <= Idle;
        end
        Move:  state_q <= Load;
        Load:  state_q <= Setup;
        Setup: state_q <= Access;
        Access: begin
          if (!pready_i) state_q <= Access;
          else if (paddr_o == SecondBat) state_q <= Move;
          else if (paddr_o == BackgroundAddress) state_q <= Idle;
          else state_q <= Load;
        end
      endcase
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      psel_o <= 1'b0;
      penable_o <= 1'b0;
      paddr_o <= '0;
    end else begin
      psel_o <= state_q == Load || (psel_o && !ended);
      penable_o <= psel_o && !ended;
      if (ended) paddr_o <= get_next_address();
    end
  end

  always_ff @(posedge clk_i) begin
    if (state_q == Load) begin
      pwrite_o <= word_e'(paddr_o[3:2]) != Collisions;
      pwdata_o <= get_write_data();
    end
  end
endmodule
