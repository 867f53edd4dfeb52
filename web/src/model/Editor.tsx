// CodeMirror, kept in step with the text and the problems that it is given.
import "./editor.css";
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { complete, rollLanguage } from "./language";
import type { Place } from "./ModelProvider";
import type { Outline } from "./outline";
import type { Problem } from "./problems";

interface Props {
  text: string;
  onChange: (text: string) => void;
  outline?: Outline;
  /** While undefined, the last ones stay and move with the text. */
  problems?: Problem[];
  /** Each new one takes the cursor and the focus. */
  target?: Place;
  /** Each new one is scrolled to, unless the user is in the editor. */
  topLine?: number;
}

/** The engine counts code points, and CodeMirror UTF-16 units. */
function offsetOf(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

function marksOf(doc: Text, problems: Problem[]): Diagnostic[] {
  return problems.flatMap(({ line, column = 1, width = 1, severity, kind, message, hint }) => {
    if (!line) return [];
    const [from, to] = [offsetOf(doc, line, column), offsetOf(doc, line, column + width)];
    return [{ from, to, severity, source: kind, message: hint ? `${message}\n${hint}` : message }];
  });
}

// CodeMirror calls this once wrapped lines have their height. Its own way would move the page too.
const scrollToTop = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y !== "start") return false;
  view.scrollDOM.scrollTop = view.lineBlockAt(head).top + view.documentPadding.top;
  return true;
});

// Tab is left unbound, so that it leaves the editor.
function extensions(props: { current: Props }): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    history(),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    rollLanguage,
    EditorView.lineWrapping,
    scrollToTop,
    autocompletion({ override: [(context) => complete(context, props.current.outline)] }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": "Model text" }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
        props.current.onChange(state.doc.toString());
    }),
  ];
}

function useView(props: Props): [{ current: HTMLDivElement | null }, { current?: EditorView }] {
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const parent = holder.current ?? undefined;
    view.current = new EditorView({
      parent,
      doc: latest.current.text,
      extensions: extensions(latest),
    });
    return () => view.current?.destroy();
  }, []);
  return [holder, view];
}

function replaceText(view: EditorView, text: string): void {
  const { doc } = view.state;
  if (doc.toString() === text) return;
  const annotations = [Transaction.remote.of(true), isolateHistory.of("full")];
  view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations });
}

function moveCursor(view: EditorView, { line, column }: Place): void {
  const anchor = offsetOf(view.state.doc, line, column);
  view.dom.scrollIntoView({ block: "nearest" });
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 80 }),
  });
  view.focus();
}

function scrollToLine(view: EditorView, line: number): void {
  const start = offsetOf(view.state.doc, line, 1);
  view.dispatch({ effects: EditorView.scrollIntoView(start, { y: "start" }) });
}

export function Editor(props: Props): JSX.Element {
  const { text, target, topLine } = props;
  const [holder, view] = useView(props);
  const problems = props.problems && JSON.stringify(props.problems);
  useLayoutEffect(() => view.current && replaceText(view.current, text), [view, text]);
  useLayoutEffect(() => {
    if (!view.current || !problems) return;
    const { state } = view.current;
    view.current.dispatch(setDiagnostics(state, marksOf(state.doc, JSON.parse(problems))));
  }, [view, problems]);
  useLayoutEffect(() => {
    if (view.current && target) moveCursor(view.current, target);
  }, [view, target]);
  useLayoutEffect(() => {
    if (view.current && topLine && !view.current.hasFocus) scrollToLine(view.current, topLine);
  }, [view, topLine]);
  return <div class="model-editor" ref={holder} />;
}
