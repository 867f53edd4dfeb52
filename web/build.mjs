// Usage: node build.mjs FOLDER
// Bundles the page into FOLDER/dist, with the packages in FOLDER/node_modules.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const web = dirname(fileURLToPath(import.meta.url));
const folder = resolve(process.argv[2] ?? ".");
const dist = join(folder, "dist");
const esbuild = createRequire(join(folder, "package.json"))("esbuild");

// The bundled packages' licences require their notices to travel with the binary.
function licences(inputs) {
  const roots = inputs.map((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  return [...new Set(roots.filter(Boolean))]
    .sort()
    .map((root) => {
      const name = root.split("node_modules/").pop();
      return `${name}\n\n${readFileSync(join(web, root, "LICENSE"), "utf8")}`;
    })
    .join("\n\n");
}

rmSync(dist, { recursive: true, force: true });
cpSync(join(web, "src/static"), dist, { recursive: true });
const { metafile } = await esbuild.build({
  absWorkingDir: web,
  entryPoints: { app: "src/main.tsx", locked: "src/locked.ts" },
  outdir: dist,
  nodePaths: [join(folder, "node_modules")],
  loader: { ".txt": "text", ".roll": "text", ".jsonl": "text" },
  target: "es2022",
  bundle: true,
  minify: true,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
});
writeFileSync(join(dist, "licences.txt"), licences(Object.keys(metafile.inputs)));
