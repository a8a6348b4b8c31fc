// node node_checks.mjs CHECK: runs in a folder that has the package installed, and bundles in out/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { LuafxError, openBundle, packBlock } from "luafx";

let seed = 19;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
const oneOf = (list) => list[below(list.length)];

function thrown(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof LuafxError, error.stack);
    return error;
  }
  assert.fail("nothing was thrown");
}

// All that `luafx show --json` says, which leaves out what is empty.
function assertHas(ours, theirs, path) {
  if (typeof theirs === "number") return assert.equal(Math.fround(ours), Math.fround(theirs), path);
  if (typeof theirs !== "object") return assert.equal(ours, theirs, path);
  if (Array.isArray(theirs)) assert.equal(ours.length, theirs.length, path);
  for (const [name, value] of Object.entries(theirs)) {
    const own = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    if (name !== "access") assertHas(ours[own], value, `${path}.${name}`);
  }
}

// In any of the forms that a value may have, and now and then a number that was not built.
function randomKeys(effect) {
  const entries = effect.keys
    .filter(() => below(3) === 0)
    .map(({ name, kind, values }) => {
      const text = kind === "number" && below(2) ? "7" : oneOf(values);
      return [name, below(2) && /^(true|false|[\d.]+)$/.test(text) ? JSON.parse(text) : text];
    });
  return Object.fromEntries(entries);
}

const checks = {
  async requests() {
    const seen = new Set();
    for (const platform of ["gles3", "vulkan", "webgpu"]) {
      const path = `out/${platform}.fxb`;
      const bundle = await openBundle(readFileSync(path));
      assert.equal(bundle.platform, platform);
      for (let count = 0; count < 60; count++) {
        const effect = bundle.effect(below(2) ? "lit" : oneOf(bundle.effectNames));
        const [stage, keys] = [oneOf(Object.keys(effect.find().stages)), randomKeys(effect)];
        const words = [
          "show",
          path,
          effect.name,
          stage,
          ...Object.entries(keys).map((pair) => pair.join("=")),
        ];
        const shown = spawnSync(process.env.LUAFX, words);
        if (shown.status !== 0) {
          const { code, request, message } = thrown(() => effect.lookup(stage, keys));
          assert.equal(request, effect.nameOf(keys));
          assert.ok(
            String(shown.stderr).includes(`miss: ${message.replace(/ \(\w+\)$/, "")}\n`),
            message,
          );
          assert.equal(thrown(() => effect.find(keys)).request, request);
          seen.add(code);
          continue;
        }
        const variant = effect.lookup(stage, keys);
        assert.ok(shown.stdout.equals(variant.bytes), words.join(" "));
        if (platform !== "vulkan") assert.equal(variant.code, String(shown.stdout));
        const { hash, reflection } = JSON.parse(
          spawnSync(process.env.LUAFX, [...words, "--json"]).stdout,
        );
        assertHas(variant, { hash, ...reflection }, words.join(" "));
        seen.add("hit");
      }
    }
    assert.deepEqual([...seen].sort(), ["hit", "miss_forbidden", "miss_value"]);
  },

  async damage() {
    const bytes = readFileSync("out/gles3.fxb");
    const refuses = (source, code, message) =>
      assert.rejects(openBundle(source), { name: "LuafxError", code, message });
    for (let count = 0; count < 50; count++) {
      await refuses(
        bytes.subarray(0, 8 + below(bytes.length - 8)),
        "truncated",
        "the file is cut short",
      );
      const changed = Uint8Array.from(bytes);
      changed[16 + below(bytes.length - 16)] ^= 1 << below(8);
      await refuses(changed, "bad_checksum", "the bundle is damaged: its checksum is wrong");
    }
    await refuses(Uint8Array.from(bytes).fill(99, 8, 9), "newer_format", /newer format/);
    await refuses(
      new Response("<!doctype html>"),
      "not_a_bundle",
      "the file is not a luafx bundle",
    );
    await refuses(new Response("", { status: 404 }), "http", /the server answers 404/);
    await assert.rejects(openBundle("out/gles3.fxb"), /takes a file's bytes/);
    const shifted = Buffer.concat([Buffer.from("x"), bytes]).subarray(1);
    for (const source of [
      shifted,
      Uint8Array.from(bytes).buffer,
      new Response(bytes),
      readFileSync(process.argv[3]),
    ])
      assert.ok((await openBundle(source)).effectNames.length > 0);
  },

  async mistakes() {
    const bundle = await openBundle(readFileSync("out/gles3.fxb"));
    const lit = bundle.effect("lit");
    for (const [work, code, message] of [
      [() => bundle.effect("lot"), "no_such_effect", "lot: the bundle has no such effect"],
      [
        () => lit.find({ constructor: true }),
        "no_such_key",
        "lit constructor: the effect has no such key",
      ],
      [
        () => lit.find({ FOG: "maybe" }),
        "bad_value",
        "lit FOG=maybe: the key cannot take this kind of value",
      ],
      [() => lit.find({ FOG: "true\0" }), "bad_value"],
      [() => lit.find({ FOG: null }), "bad_value"],
      [() => lit.find({}, { pass: 1 }), "no_such_pass"],
      [() => lit.find({}, { technique: 0.5 }), "no_such_pass"],
      [() => lit.lookup("compute"), "no_such_stage"],
      [() => lit.lookup("pixel"), "no_such_stage"],
      [
        () => lit.find({ LIGHT_COUNT: 7 }),
        "miss_value",
        "lit LIGHT_COUNT=7: a key is read, and its value was not built (LIGHT_COUNT)",
      ],
    ]) {
      const error = thrown(work);
      assert.deepEqual([error.code, error.message], [code, message ?? error.message]);
    }
    assert.deepEqual(
      [13, 64, 65].map((count) => lit.roundUp("LIGHT_COUNT", count)),
      [16, 64, undefined],
    );
    assert.equal(lit.find({ SOFT_SHADOWS: true, FOG: undefined }), lit.find());
    const blended = lit.find({ ALPHA_BLEND: true });
    assert.equal(blended.stages.fragment, lit.find().stages.fragment);
    assert.deepEqual(blended.states.blend.color, {
      srcFactor: "src-alpha",
      dstFactor: "one-minus-src-alpha",
      operation: "add",
    });
  },

  async blocks() {
    const program = (await openBundle(readFileSync("own/gles3.fxb"))).effect("blocks").find();
    const block = program.stages.fragment.resources.find(({ name }) => name === "Material");
    const bytes = packBlock(program, block, {
      turn: [1, 2, 3, 4],
      "lamps[1].is_on": true,
      shades: [5],
      other: 9,
    });
    // By std140: two rows, two lamps of a vec3 and a bool, and two floats that take 16 bytes each.
    const floats = [
      1,
      3,
      0,
      0,
      2,
      4,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      0.25,
      2 ** -149,
      5,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
    ];
    assert.deepEqual([...new Float32Array(bytes)], floats);
    assert.equal(
      thrown(() => packBlock(program, block, { turn: 1 })).message,
      "turn is a mat2, but is given 1 numbers",
    );
  },
};

await checks[process.argv[2]]();
