import type { ComponentType } from "preact";
import { CheckView } from "../views/check/CheckView";
import { CombatView } from "../views/combat/CombatView";
import { CrackView } from "../views/crack/CrackView";
import { DeckView } from "../views/deck/DeckView";
import { FindView } from "../views/find/FindView";
import { LibraryView } from "../views/library/LibraryView";
import { MapView } from "../views/map/MapView";
import { OddsView } from "../views/odds/OddsView";

export interface View {
  /** The value of the key "view". */
  name: string;
  title: string;
  /** Whether it stands beside the model's editor. */
  hasModel: boolean;
  Body: ComponentType;
}

/** In the order of the tabs. */
export const VIEWS: View[] = [
  { name: "library", title: "Library", hasModel: false, Body: LibraryView },
  { name: "odds", title: "Odds", hasModel: true, Body: OddsView },
  { name: "map", title: "Map", hasModel: true, Body: MapView },
  { name: "crack", title: "Crack", hasModel: true, Body: CrackView },
  { name: "find", title: "Find", hasModel: true, Body: FindView },
  { name: "check", title: "Check", hasModel: true, Body: CheckView },
  { name: "deck", title: "Deck", hasModel: false, Body: DeckView },
  { name: "combat", title: "Combat", hasModel: false, Body: CombatView },
];
