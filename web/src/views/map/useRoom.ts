import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SHARE_OF_WINDOW = 0.58;

interface Room {
  width: number;
  tallest: number;
  ratio: number;
}

/** The room that the map has in an element. It follows the window, and its move to another screen. */
export function useRoom(element: RefObject<HTMLElement>): Room {
  const [room, setRoom] = useState({ width: 0, tallest: 0, ratio: devicePixelRatio });
  useLayoutEffect(() => {
    const measure = (): void => {
      const width = element.current?.clientWidth ?? 0;
      const tallest = Math.round(innerHeight * SHARE_OF_WINDOW);
      setRoom({ width, tallest, ratio: devicePixelRatio });
    };
    const observer = new ResizeObserver(measure);
    const screen = matchMedia(`(resolution: ${room.ratio}dppx)`);
    if (element.current) observer.observe(element.current);
    screen.addEventListener("change", measure);
    addEventListener("resize", measure);
    measure();
    return () => {
      observer.disconnect();
      screen.removeEventListener("change", measure);
      removeEventListener("resize", measure);
    };
  }, [element, room.ratio]);
  return room;
}
