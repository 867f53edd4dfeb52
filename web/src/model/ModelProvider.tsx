// What the engine says of the open model's text, asked once for the pane and the view beside it.
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { type Address, update, useAddress } from "../address";
import { type Failure, type Diagnostic, optional, type Request } from "../engine/protocol";
import { type Job, useAnswer } from "../engine/useAnswer";
import type { CheckAnswer, CheckJob } from "./findings";
import { type Outline, OutlineContext } from "./outline";
import { type Model, useModel } from "./useModel";

export interface Place {
  line: number;
  column: number;
}

export interface OpenModel {
  /** As it is now; undefined until the library's text has come. */
  text?: string;
  /** The library's text, if the model is there. */
  original?: string;
  /** Whether the outline, the error and the warnings are those of `text`. */
  isCompiled: boolean;
  error?: Failure;
  warnings: Diagnostic[];
  checkRequest: Request;
  check: CheckJob;
  /** Where the editor was last asked to go. */
  target?: Place;
  goTo: (place: Place) => void;
}

const COMPILE_DELAY_MS = 150;
const CHECK_DELAY_MS = 500;

const Context = createContext<OpenModel | undefined>(undefined);

export function useOpenModel(): OpenModel {
  const model = useContext(Context);
  if (!model) throw new Error("this view has no model");
  return model;
}

/** Whether the job has ended, and for this very request. */
export function hasAnswered(job: Job, request: Request): boolean {
  return job.state === "done" && JSON.stringify(job.request) === JSON.stringify(request);
}

// Only the Check view can tie it to the sliders, so elsewhere a drag never runs it again.
function checkRequestOf(address: Address, model: Model): Request {
  if (address.view !== "check") return model.bare("check", []);
  const subject = optional("expr", address["check.expr"]);
  return (address["check.fixed"] ? model.request : model.bare)("check", subject);
}

function useLibraryText(name: string | undefined): string | undefined {
  const request: Request | null = name ? { command: "show", options: [["model", name]] } : null;
  return useAnswer<{ source: string }>(request).answer?.source;
}

/** It must be keyed by the model's name, so that nothing of one model is shown for another. */
export function ModelProvider({ children }: { children: ComponentChildren }): JSX.Element {
  const address = useAddress();
  const model = useModel();
  const original = useLibraryText(address.model);
  const isEdited = address.source !== undefined;

  const compileRequest = model.bare("show", [["outline", null]]);
  const compile = useAnswer<Outline>(compileRequest, isEdited ? COMPILE_DELAY_MS : 0);
  const outline = useRef<Outline>();
  if (compile.answer?.params && !compile.error) outline.current = compile.answer as Outline;

  const checkRequest = checkRequestOf(address, model);
  const isAwaited = address.view === "check" && !isEdited && !address["check.expr"];
  const check = useAnswer<CheckAnswer>(checkRequest, isAwaited ? 0 : CHECK_DELAY_MS);

  const [target, setTarget] = useState<Place>();
  const open: OpenModel = {
    text: address.source ?? original,
    original,
    isCompiled: hasAnswered(compile, compileRequest),
    error: compile.error,
    warnings: compile.warnings,
    checkRequest,
    check,
    target,
    goTo: ({ line, column }) => {
      update({ pane: undefined });
      setTarget({ line, column });
    },
  };
  return (
    <Context.Provider value={open}>
      <OutlineContext.Provider value={outline.current}>{children}</OutlineContext.Provider>
    </Context.Provider>
  );
}
