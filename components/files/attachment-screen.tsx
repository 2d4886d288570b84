"use client";

import { Download, FileQuestionMark } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useApiQuery, READ_ONCE } from "../data/queries";
import { formatRequestError } from "../labels/refusal";
import { formatFolder } from "../labels/vault";
import { Button } from "../ui/button";
import { EmptyState, PageLayout, LoadingOrError } from "../ui/page";
import { PreformattedText } from "../ui/preformatted-text";
import { downloadFile } from "./download";
import { ImageFromFile } from "./image";

/**
 * The screen for a vault file that is not a note. Images and plain text are displayed, and other files are
 * downloaded.
 */
export function AttachmentScreen({ path }: { path: string }) {
  const { data: file, error } = useApiQuery("getAttachment", { path }, READ_ONCE);
  if (file)
    return (
      <PageLayout wide title={file.name} lead={formatFolder(path)}>
        <Button icon={Download} onClick={() => downloadFile(file)}>
          Download
        </Button>
        {file.type.startsWith("image/") ? (
          <ImageFromFile file={file} alt={file.name} className="rounded-lg border" />
        ) : file.type.startsWith("text/plain") ? (
          <TextFilePreview file={file} />
        ) : (
          <AutoDownload key={path} file={file} />
        )}
      </PageLayout>
    );
  return error ? (
    <EmptyState icon={FileQuestionMark} title="This file cannot be shown">
      {formatRequestError(error)}
    </EmptyState>
  ) : (
    <LoadingOrError />
  );
}

function TextFilePreview({ file }: { file: File }) {
  const [text, setText] = useState("");
  useEffect(() => void file.text().then(setText), [file]);
  return <PreformattedText label="The file’s text">{text}</PreformattedText>;
}

function AutoDownload({ file }: { file: File }) {
  const isSaved = useRef(false);
  useEffect(() => {
    if (!isSaved.current) downloadFile(file);
    isSaved.current = true;
  }, [file]);
  return <p className="text-muted">Docket does not show this kind of file, so your browser is saving it.</p>;
}
