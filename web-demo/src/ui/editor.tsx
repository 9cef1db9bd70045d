import type { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EditorOptions } from "./code-mirror.ts";

/** Only `text` may change: give an editor for another language another `key`. */
export function Editor(options: EditorOptions): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();

  useEffect(() => {
    import("./code-mirror.ts").then(
      ({ createEditor }) => parent.current && setView(createEditor(parent.current, options)),
    );
  }, []);
  useEffect(() => () => view?.destroy(), [view]);
  useLayoutEffect(() => {
    if (view && view.state.doc.toString() !== options.text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: options.text } });
  }, [view, options.text]);

  return <div class="editor" ref={parent} />;
}
