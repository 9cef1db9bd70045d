import type { ComponentChildren, VNode } from "preact";

export function Problem({ children, onDismiss }: { children: ComponentChildren; onDismiss?(): void }): VNode {
  return (
    <p class="problem" role="alert">
      {children}
      {onDismiss && <button type="button" class="dismiss" aria-label="Dismiss" onClick={onDismiss} />}
    </p>
  );
}
