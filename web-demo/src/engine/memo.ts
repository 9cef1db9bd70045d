/** Keeps the latest of some costly result, such as a decomposition while a slider moves. */
export function latestOnly<Value>(release?: (value: Value) => void): (key: string, make: () => Value) => Value {
  let latest: { key: string; value: Value } | undefined;
  return (key, make) => {
    if (latest?.key === key) return latest.value;
    const value = make();
    if (latest) release?.(latest.value);
    latest = { key, value };
    return value;
  };
}
