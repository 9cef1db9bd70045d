import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { Problem } from "./problem.tsx";

interface Control<Value> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string | number>({
  label,
  value,
  onChange,
  options,
  captions,
}: Control<Value> & { options: readonly Value[]; captions?: string[] }): VNode {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(options[event.currentTarget.selectedIndex])}>
        {options.map((option, i) => (
          <option key={option} value={option}>
            {captions?.[i] ?? option}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons drawn as one bar. `options` gives each value its caption. */
export function Segments<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Control<Value> & { options: Record<Value, string> }): VNode {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" class="unseen" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

export function Slider({
  label,
  value,
  onChange,
  range: [min, max],
}: Control<number> & { range: readonly [number, number] }): VNode {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <span class="reading">{value}</span>
    </div>
  );
}

/** A whole number from 0. */
export function NumberField({ label, value, onChange }: Control<number>): VNode {
  return (
    <label class="control">
      <span>{label}</span>
      <input
        type="number"
        min={0}
        required
        value={value}
        onChange={({ currentTarget }) => currentTarget.reportValidity() && onChange(currentTarget.valueAsNumber)}
      />
    </label>
  );
}

export function Toggle({ label, value, onChange }: Control<boolean>): VNode {
  return (
    <label class="control">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function TextField({ label, value, onChange, problem }: Control<string> & { problem?: string }): VNode {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        size={12}
        maxLength={40}
        value={value}
        aria-invalid={Boolean(problem)}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {problem && <Problem>{problem}</Problem>}
    </div>
  );
}
