<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<channel>
<title>{{title}}: {{query}}</title>
<link>{{link}}</link>
<description>{{summary}}</description>
<opensearch:totalResults>{{total}}</opensearch:totalResults>
<opensearch:startIndex>{{start}}</opensearch:startIndex>
<opensearch:itemsPerPage>{{count}}</opensearch:itemsPerPage>
<opensearch:Query role="request" searchTerms="{{query}}"/>
{{items}}</channel>
</rss>
