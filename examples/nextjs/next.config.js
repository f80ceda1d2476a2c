// This app lies inside another package, which Next.js would otherwise take for its root.
export default { turbopack: { root: import.meta.dirname } };
