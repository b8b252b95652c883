// What every engine's plugin does with a packed clip: checks its JSON, and then its table against that.
import { ClipTable, type NodeJson, RestPose } from "./clip-table.js";
import { type CodedView, type Gltf, findCodedViews, isWhole } from "./views.js";
import { CubewarpError, checkLimit } from "./workspace.js";

export const packedClipsName = "CUBEWARP_packed_clips";

// The second byte of a payload is its mode.
const clipMode = 4;

/** The part of a glTF document that is read here. */
interface AnimatedGltf extends Gltf {
  animations?: { channels?: { sampler: number }[]; samplers?: unknown[]; extensions?: Record<string, unknown> }[];
  nodes?: NodeJson[];
}

export interface PackedClip {
  view: CodedView;
  /** Takes all the bytes of the view's buffer, and what the view decodes to, which becomes the table's. */
  read: (bytes: Uint8Array | undefined, decoded: Uint8Array<ArrayBuffer>) => ClipTable;
}

function failure(clip: number, why: string): CubewarpError {
  return new CubewarpError(`/animations/${clip}/extensions/${packedClipsName}: ${why}`);
}

/**
 * By animation index. Throws if one is malformed. The last channel and the last sampler of each are a stand-in, which
 * is there because glTF wants a channel in every clip, and which the caller must drop.
 * @param views The file's coded views, if the caller has found them already.
 */
export function findPackedClips(json: AnimatedGltf, views?: Map<number, CodedView>): Map<number, PackedClip> {
  const clips = new Map<number, PackedClip>();
  const restPose = new RestPose(json.nodes ?? []);
  let memoryBytes = 0;
  const spend = (bytes: number) => {
    checkLimit(memoryBytes + bytes, "/animations: the packed clips decode to");
    memoryBytes += bytes;
  };
  json.animations?.forEach(({ channels = [], samplers = [], extensions }, index) => {
    if (extensions?.[packedClipsName] === undefined) return;
    const { bufferView } = (extensions[packedClipsName] ?? {}) as Record<string, unknown>;
    const view = isWhole(bufferView) && (views ??= findCodedViews(json)).get(bufferView);
    if (!view) throw failure(index, "bufferView must be the index of a view with a payload");
    const standIn = channels.findIndex(({ sampler }) => sampler === samplers.length - 1);
    if (standIn < 0 || standIn !== channels.length - 1 || samplers.length === 0)
      throw failure(index, "the last channel, and no other, must have the last sampler");
    // Any number of clips may name one view, and each decodes it again.
    spend(view.size);

    clips.set(index, {
      view,
      read(bytes, decoded) {
        if (view.payloadIn(bytes)[1] !== clipMode)
          throw failure(index, `/bufferViews/${view.index} holds no payload of mode CLIP`);
        const table = new ClipTable(decoded.buffer, restPose);
        if (table.listedCount !== standIn)
          throw failure(index, "its payload expects another number of channels in the JSON");
        for (const node of table.nodes) {
          if (!json.nodes?.[node]) throw failure(index, `a channel refers to /nodes/${node}, which does not exist`);
        }
        if (!table.hasFiniteTimes()) throw failure(index, "a key time is not finite");
        spend(table.memoryBytes);
        return table;
      },
    });
  });
  return clips;
}
