import { type ComponentProps, useEffect, useState } from "react";
import type { OperationInput } from "@/lib/contracts/operations";
import { useApiQuery, READ_ONCE } from "../data/queries";
import { inertSvgAddress } from "./inert-svg";

type Props = Omit<ComponentProps<"img">, "src"> & { alt: string };
type FileRoute = "getAttachment" | "getEvidenceFile";

/** An image from one of Docket's routes. A lazy one is read only when it comes near the screen. */
export function LazyApiImage<N extends FileRoute>({
  route,
  input,
  ...props
}: Props & { route: N; input: OperationInput<N> }) {
  const [isNear, setIsNear] = useState(props.loading !== "lazy");
  const { data: file, error } = useApiQuery<FileRoute>(route, input, {
    ...READ_ONCE,
    enabled: isNear,
  });
  if (file) return <ImageFromFile file={file} {...props} />;
  if (error) return <span className="text-muted">[Image: {props.alt}]</span>;

  const watch = (element: HTMLElement) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setIsNear(true),
      { root: element.closest("main, [role=dialog]"), rootMargin: "100%" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  };
  return <span ref={watch} className="inline-block size-6" />;
}

export function ImageFromFile({ file, alt, ...props }: Props & { file: File }) {
  const [src, setSrc] = useState<string>();
  useEffect(() => createImageUrl(file, setSrc), [file]);
  // eslint-disable-next-line @next/next/no-img-element -- The file is already in the browser.
  return src && <img src={src} alt={alt} {...props} />;
}

/** Creates a URL for an image file, passes it to `show`, and returns a clean-up function. */
function createImageUrl(file: File, show: (address: string) => void): () => void {
  if (file.type.includes("svg")) {
    let isWanted = true;
    void inertSvgAddress(file).then((address) => isWanted && show(address));
    return () => (isWanted = false);
  }
  const address = URL.createObjectURL(file);
  show(address);
  return () => URL.revokeObjectURL(address);
}
