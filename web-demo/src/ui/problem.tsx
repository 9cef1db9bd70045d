import type { ComponentChildren, VNode } from "preact";

export function Problem({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="problem" role="alert">
      {children}
    </p>
  );
}
