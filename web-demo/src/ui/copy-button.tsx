import type { VNode } from "preact";
import { useState } from "preact/hooks";

const FEEDBACK_MS = 2000;

export function CopyButton({ label, text }: { label: string; text(): string }): VNode {
  const [feedback, setFeedback] = useState<string>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setFeedback("Copied");
    } catch {
      setFeedback("The browser forbids copying");
    }
    setTimeout(() => setFeedback(undefined), FEEDBACK_MS);
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {feedback ?? label}
    </button>
  );
}
