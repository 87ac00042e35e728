//! Tantivy's side of the search benchmark.
//!
//! `index JSONL INDEX` writes one segment, in the file's order.
//! `search INDEX QUERIES` answers passes, as engines.py describes.

use std::error::Error;
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::time::Instant;

use tantivy::collector::TopDocs;
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{FAST, IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexWriter, Searcher, TantivyDocument};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Large enough that the whole corpus becomes one segment without a merge.
const WRITER_MEMORY: usize = 3_000_000_000;

fn index(records: &str, folder: &str) -> Result<()> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let text = TextOptions::default().set_indexing_options(indexing).set_stored();
    let mut fields = Schema::builder();
    fields.add_text_field("id", STRING | STORED | FAST);
    fields.add_text_field("title", text.clone());
    fields.add_text_field("content", text);
    let schema = fields.build();

    fs::create_dir_all(folder)?;
    let index = Index::create_in_dir(folder, schema.clone())?;
    let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY)?;
    for line in BufReader::new(File::open(records)?).lines() {
        writer.add_document(TantivyDocument::parse_json(&schema, &line?)?)?;
    }
    writer.commit()?;
    assert_eq!(index.searchable_segment_ids()?.len(), 1);
    Ok(())
}

/// The number of hits and the sum of their scores; with a depth of 0, the number of matches.
fn answer(searcher: &Searcher, query: &dyn Query, depth: usize) -> Result<(usize, f32)> {
    if depth == 0 {
        return Ok((query.count(searcher)?, 0.0));
    }
    let hits = searcher.search(query, &TopDocs::with_limit(depth).order_by_score())?;
    Ok((hits.len(), hits.iter().map(|(score, _)| score).sum()))
}

fn answer_passes(folder: &str, query_file: &str) -> Result<()> {
    let index = Index::open_in_dir(folder)?;
    let searcher = index.reader()?.searcher();
    let parser = QueryParser::for_index(&index, vec![index.schema().get_field("content")?]);
    let mut queries = Vec::new();
    for line in fs::read_to_string(query_file)?.lines() {
        queries.push(parser.parse_query(line)?);
    }
    for request in io::stdin().lines() {
        let depth = request?.parse()?;
        let mut answers = String::new();
        for query in &queries {
            let start = Instant::now();
            let (hits, scores) = answer(&searcher, query.as_ref(), depth)?;
            writeln!(answers, "{} {hits} {scores}", start.elapsed().as_nanos())?;
        }
        print!("{answers}");
    }
    Ok(())
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    match &args[1..] {
        [command, records, folder] if command == "index" => index(records, folder),
        [command, folder, queries] if command == "search" => answer_passes(folder, queries),
        _ => Err("usage: tantivy-peer (index JSONL INDEX | search INDEX QUERIES)".into()),
    }
}
