"use client";

import clsx from "clsx";
import NextLink from "next/link";
import type { ComponentProps } from "react";
import { checkCanNavigate } from "../data/navigation";
import { type ButtonLook, buttonClass } from "./button";

/**
 * Next.js's link, but blocked while the server is unreachable and without prefetching. Pages load in
 * milliseconds, and prefetching would render one for every visible link.
 */
export function Link(props: ComponentProps<typeof NextLink>) {
  return (
    <NextLink
      prefetch={false}
      onNavigate={(event) => {
        if (!checkCanNavigate()) event.preventDefault();
      }}
      {...props}
    />
  );
}

export function ButtonLink({
  look,
  className,
  ...props
}: ComponentProps<typeof Link> & { look?: ButtonLook }) {
  return <Link className={clsx(buttonClass(look), className)} {...props} />;
}

/** A link within a sentence. */
export function TextLink(props: ComponentProps<typeof Link>) {
  return <Link className="text-accent underline" {...props} />;
}
