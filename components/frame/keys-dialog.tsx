import { useDesk } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { Key } from "../ui/key";
import { screensFor } from "./screens";

type Line = [does: string, ...keys: string[]];

const KEYS: Record<string, Line[]> = {
  Anywhere: [
    ["Search and commands", "Mod K"],
    ["Capture a to-do", "c"],
    ["Next or previous item", "j", "k"],
    ["Send a form", "Mod Enter"],
    ["Undo", "Mod Z"],
    ["Show these keys", "?"],
  ],
  Review: [
    ["Approve, once Enter confirms it", "a"],
    ["Request changes", "r"],
    ["Reject or decline", "x"],
    ["Comment", "m"],
    ["Comment on a clause", "1–9"],
    ["Open or fold the previews", "o"],
  ],
  Board: [
    ["The lane to the left or right", "h", "l"],
    ["Select a card; with Shift, up to it", "x"],
    ["Select the lane", "Mod A"],
    ["Move, or set the priority", "m", "p"],
    ["Filter", "/"],
    ["On a card’s handle, pick it up", "Space"],
  ],
};

export function KeysDialog({ onClose }: { onClose: () => void }) {
  const places = screensFor(useDesk().me).map(({ label, key }): Line => [label, "g", key]);
  return (
    <Dialog wide title="Keys" onClose={onClose}>
      <div className="gap-10 sm:columns-2">
        {Object.entries({ ...KEYS, "Go to": places }).map(([where, lines]) => (
          <section key={where} className="mb-5 break-inside-avoid">
            <h3 className="mb-1 text-xs font-medium text-muted">{where}</h3>
            <dl>
              {lines.map(([does, ...keys]) => (
                <div key={does} className="flex items-center justify-between gap-3 py-1">
                  <dt>{does}</dt>
                  <dd className="flex gap-1 text-muted">
                    {keys.map((key, at) => (
                      <Key key={at} name={key} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
