import lamps from "../../../../examples/lamps.txt";
import lampsNext from "../../../../examples/lamps_next.txt";
import type { Address } from "../../address";

/** 256 droppers seen as lamps, and the 256 that real Java gave next. */
export const DROPPERS: Address = {
  view: "crack",
  model: "minecraft",
  "crack.of": "dropper(8) == 7",
  "crack.saw": lamps,
  "crack.input": "lamps",
  "crack.next": "256",
  "crack.then": lampsNext,
};
