// The editor's set-up, in a module of its own so that the first result need not wait for it.
import { cpp } from "@codemirror/lang-cpp";
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

export interface EditorOptions {
  label: string;
  language: "javascript" | "c";
  text: string;
  /** Without these the text is read-only. */
  editing?: { onChange(text: string): void; onRun(): void };
}

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction, tags.typeName], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool], color: "var(--warm)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "10px 8px", fontFeatureSettings: '"calt" 0' },
  ".cm-gutters": { border: "none", background: "var(--sunken)", color: "var(--muted)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": { background: "var(--selection) !important" },
});

export function createEditor(parent: HTMLElement, { label, language, text, editing }: EditorOptions): EditorView {
  const run = (): boolean => {
    editing?.onRun();
    return true;
  };
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      minimalSetup,
      THEME,
      editing ? lineNumbers() : [],
      syntaxHighlighting(COLOURS),
      language === "c" ? cpp() : javascript(),
      EditorState.readOnly.of(!editing),
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: editing ? "text" : "none" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && editing?.onChange(state.doc.toString())),
      Prec.high(keymap.of([{ key: "Mod-Enter", run }])),
    ],
  });
}
