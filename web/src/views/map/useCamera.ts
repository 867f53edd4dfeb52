import { useRef, useState } from "preact/hooks";
import { type Area, isSameArea, snapped } from "./area";
import { showArea } from "./question";

export interface Camera {
  /** What to draw: the address's area, or during a drag the fractions near it. */
  view: Area;
  /** The last area that was given, and not reached by panning or zooming. */
  home: Area;
  /** `isHeld` says that a gesture goes on. */
  move: (change: (from: Area) => Area, isHeld?: boolean) => void;
}

/** The address has whole squares. The fractions are kept here, so that small moves add up. */
export function useCamera(area: Area): Camera {
  const exact = useRef(area);
  const home = useRef(area);
  const [held, setHeld] = useState<Area>();
  if (!isSameArea(snapped(exact.current), area)) exact.current = home.current = area;
  return {
    view: held ?? area,
    home: home.current,
    move: (change, isHeld = false) => {
      const before = snapped(exact.current);
      exact.current = change(exact.current);
      const after = snapped(exact.current);
      setHeld(isHeld ? exact.current : undefined);
      if (!isSameArea(before, after)) showArea(after);
    },
  };
}
