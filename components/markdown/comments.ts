import type { Nodes, Root } from "mdast";

const COMMENT_DELIMITER = "%%";

/**
 * A remark plugin that removes Obsidian's `%% comments %%`. A comment that starts a line may span many
 * blocks, and any other comment must end in its own block.
 */
export function remarkHideComments() {
  return (tree: Root) => {
    let hidden = false;
    let marksLeft = 0;

    const shown = (value: string) =>
      value.split(COMMENT_DELIMITER).reduce((kept, part, index) => {
        if (index > 0) {
          marksLeft--;
          if (!hidden && marksLeft === 0 && !/(^|\n)$/.test(kept)) return kept + COMMENT_DELIMITER + part;
          hidden = !hidden;
        }
        return hidden ? kept : kept + part;
      }, "");

    const keep = (node: Nodes): boolean => {
      if (node.type === "text") return (node.value = shown(node.value)) !== "";
      if (!("children" in node) || node.children.length === 0) {
        const wasHidden = hidden;
        if ("value" in node && node.value.includes(COMMENT_DELIMITER)) hidden = false;
        return !wasHidden;
      }
      if (["paragraph", "heading", "tableCell"].includes(node.type)) marksLeft = countDelimiters(node);
      const startsHidden = hidden;
      (node as Root).children = node.children.filter(keep);
      // Keep a table cell that became empty, so that the columns stay aligned.
      return node.children.length > 0 || (node.type === "tableCell" && !startsHidden);
    };
    keep(tree);
  };
}

function countDelimiters(node: Nodes): number {
  if (node.type === "text") return node.value.split(COMMENT_DELIMITER).length - 1;
  return "children" in node ? node.children.reduce((sum, child) => sum + countDelimiters(child), 0) : 0;
}
