import clsx from "clsx";
import { type ComponentProps, createContext, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import rehypeSanitize, { defaultSchema } from "rehype-sanitize";
import remarkGfm from "remark-gfm";
import { parseMarkdownLinkTarget } from "@/lib/domain/notes/links-and-tags";
import { Link } from "../ui/link";
import { remarkHideComments } from "./comments";
import { type MarkdownPlaceholder, replaceLinksWithPlaceholders } from "./placeholders";
import { remarkObsidianSyntax } from "./obsidian";
import { remarkLimitDepth } from "./tree";
import { TagLink, VaultLink, CurrentNoteContext } from "./vault-link";

/**
 * Provides the function that renders the control after each line in `actionLines`. It is a context so that
 * changing the function does not parse the Markdown again.
 */
export const LineActionContext = createContext<(line: number) => ReactNode>(() => null);
const PlaceholdersContext = createContext<MarkdownPlaceholder[]>([]);
const InsideLinkContext = createContext(false);

// The attributes that Docket's remark plugins add. They are safe to allow because raw HTML is never parsed,
// so a note cannot set them.
const PLUGIN_ATTRIBUTES = ["dataHeld", "dataHeading", "dataLine", "dataBlock", "dataBox", "dataCallout"];
const SANITIZE_SCHEMA: typeof defaultSchema = {
  ...defaultSchema,
  // Only footnotes have ids, and those ids already have a prefix.
  clobberPrefix: "",
  tagNames: [...(defaultSchema.tagNames ?? []), "mark"],
  attributes: {
    ...defaultSchema.attributes,
    "*": [...(defaultSchema.attributes?.["*"] ?? []), ...PLUGIN_ATTRIBUTES],
  },
};

interface Props {
  text: string;
  /**
   * Turns on Obsidian syntax. "note" hides `%% comments %%`, while "excerpt" keeps them because a reviewer
   * must see everything that was written.
   */
  as?: "note" | "excerpt";
  /** The numbers of the lines that get a control after them, counted from 1 at the start of `text`. */
  actionLines?: number[];
}

/**
 * Renders Markdown from notes and agents. The text is untrusted, so raw HTML, script links and images from
 * outside the vault are not rendered.
 */
export const Markdown = memo(function Markdown({ text, as, actionLines }: Props) {
  const { source, held, release } = replaceLinksWithPlaceholders(text, actionLines);
  return (
    <div
      dir="auto"
      className={clsx(
        "prose prose-sm max-w-none wrap-anywhere prose-headings:font-semibold prose-a:font-normal prose-a:decoration-accent/40 prose-a:underline-offset-2 prose-code:before:content-none prose-code:after:content-none prose-pre:whitespace-pre-wrap",
        as === "note"
          ? "md:prose-base prose-headings:mt-8 prose-headings:mb-2 prose-headings:first:mt-0 prose-h1:text-xl prose-h2:text-lg prose-h3:text-base prose-li:my-1"
          : "leading-normal prose-headings:text-sm",
      )}
    >
      <PlaceholdersContext value={held}>
        <ReactMarkdown
          remarkPlugins={[
            remarkGfm,
            remarkLimitDepth,
            release,
            ...(as === "note" ? [remarkHideComments] : []),
            ...(as ? [remarkObsidianSyntax] : []),
          ]}
          rehypePlugins={[[rehypeSanitize, SANITIZE_SCHEMA]]}
          components={COMPONENTS}
        >
          {source}
        </ReactMarkdown>
      </PlaceholdersContext>
    </div>
  );
});

function PlaceholderSpan({ node }: ExtraProps) {
  const { dataHeld, dataBlock } = node?.properties ?? {};
  const mark = use(PlaceholdersContext)[Number(dataHeld)];
  if (!mark) return <span data-block={dataBlock} />;
  if ("literal" in mark) return mark.written;
  if ("line" in mark) return use(LineActionContext)(mark.line);
  if ("tag" in mark) return <TagLink tag={mark.tag} />;
  return mark.embed ? (
    <VaultLink link={mark.link} embed={mark} />
  ) : (
    <VaultLink link={mark.link}>{mark.label || undefined}</VaultLink>
  );
}

function MarkdownLink({ href, id, children }: Pick<ComponentProps<"a">, "href" | "id" | "children">) {
  const inNote = use(CurrentNoteContext).path !== undefined;
  const label = <InsideLinkContext value>{children}</InsideLinkContext>;
  if (!href || use(InsideLinkContext)) return <span>{children}</span>;
  if (href.startsWith("#user-content-fn"))
    return (
      <Link id={id} href={href}>
        {label}
      </Link>
    );
  const link = parseMarkdownLinkTarget(href);
  if (!link)
    return (
      <a href={href} target="_blank" rel="noreferrer">
        {label}
      </a>
    );
  // In text that is not a note, a path that starts with "/" links to one of Docket's own pages.
  if (!inNote && href.startsWith("/")) return <Link href={href}>{label}</Link>;
  return <VaultLink link={link}>{label}</VaultLink>;
}

function MarkdownImage({ src, alt }: ComponentProps<"img">) {
  const address = typeof src === "string" ? src : "";
  const link = parseMarkdownLinkTarget(address);
  if (link) return <VaultLink link={link} embed={{ label: alt }} />;
  return <MarkdownLink href={address}>[Image{alt && `: ${alt}`}]</MarkdownLink>;
}

const COMPONENTS: Components = {
  a: MarkdownLink,
  img: MarkdownImage,
  span: PlaceholderSpan,
  input: ({ checked }) => (
    <input type="checkbox" aria-label={checked ? "Done" : "Not done"} checked={checked ?? false} disabled />
  ),
};
