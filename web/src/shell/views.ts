import type { ComponentType } from "preact";

export interface View {
  /** The value of the key "view". */
  name: string;
  title: string;
  /** Whether it stands beside the model's editor. */
  hasModel: boolean;
  Body: ComponentType;
}

export const VIEWS: View[] = [];
