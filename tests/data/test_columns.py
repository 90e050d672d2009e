"""No column gets a role that the file does not give it."""

import pytest

from tests.data.test_links import rows

NEW_CITES_OLD = [["new", "old", 2000]]


@pytest.mark.parametrize(
    "header",
    ["cited_doi,citing_doi,year", "target_node,source_node,time", "ToNodeId,FromNodeId,t"]
    + ["Cited Paper ID,Citing Paper ID,Year", "# cited,citing,year", "# cited citing year"],
)
def test_a_header_decides_the_direction(read, header):
    assert rows(read(f"{header}\nold,new,2000")) == NEW_CITES_OLD


@pytest.mark.parametrize(
    "content",
    [
        "user,rating,time\nu,5,2000",
        "paper,cited_by,year\nold,new,2000",
        "reference,citing,year\nold,new,2000",
        "node1,node2,time\n1,2,2000",
        "source,target,weight\n1,2,2000",
        "citing,cited,cited_year\n1,2,2000",
        "user_id,user_name,item,time\n1,a,2,2000",
        "source,target,year,timestamp\n1,2,2000,946684800",
        "# FromNodeId ToNodeId Sign\n0 1 -1",
        "# FromNodeId ToNodeId Sign\n# saved in 2009\n0,1,7",
        "# u v weight\n0 1 7",
    ],
)
def test_an_unknown_name_is_never_filled_in_by_position(read, content):
    with pytest.raises(ValueError, match="cannot find the columns in line 1.*no single column"):
        read(content)


@pytest.mark.parametrize(
    "content, doubt",
    [
        ("1241345679 11 12\n1241345699 11 13\n1241345719 12 13", "column 0 looks more like a time"),
        ("11 1241345679000 12\n11 1241345699000 13", "column 1 looks more like a time"),
        ("2020-01-05,11,12\n2020-01-07,12,13", "column 0 looks more like a time"),
        ("20 11 13\n40 11 12\n60 12 13\n80 13 12", "column 0 looks more like a time"),
        ("0 1 -1\n0 2 1", "a sign"),
        ("".join(f"{n} {n + 99} {n % 5 + 1}\n" for n in range(60)), "a rating"),
    ],
)
def test_columns_without_a_header_that_seem_out_of_order(read, content, doubt):
    with pytest.raises(ValueError, match=f"{doubt}.*positions"):
        read(content)


def test_a_doubt_names_the_columns_where_they_stand(read):
    with pytest.raises(ValueError, match="column 0 looks more like a sign"):
        read("-1 0 1\n1 0 2", source=1, target=2)
    with pytest.raises(ValueError, match="column 0 looks more like a time than column 2"):
        read("2020-01-05,11,12\n2020-01-07,12,13", target=0)


def test_positions_settle_a_doubt(read):
    assert rows(read("1241345679 11 12", time=0)) == [["11", "12", 1241345679]]
    assert rows(read("0 1 -1", time=2)) == [["0", "1", -1]]
    assert rows(read("# u v w\n0 1 5", source=1, target=0, time=2)) == [["1", "0", 5]]


@pytest.mark.parametrize(
    "content, options",
    [
        ("source,target,time,genres\nnew,old,2000,A|B|C|D|E", {}),
        ("new,old,2000,A|B|C", dict(source=0, target=1, time=2)),
        ("new,old,2000,a;b;c;d e f g", dict(source=0, target=1, time=2)),
        ("new::old::5::2000", dict(source=0, target=1, time=3, sep="::")),
        ("new::old::2000", {}),
        ("new -> old -> 2000", dict(sep="->")),
    ],
)
def test_separators(read, content, options):
    assert rows(read(content, **options)) == NEW_CITES_OLD


def test_a_long_separator_inside_quotation_marks_stays(read):
    assert rows(read('"std::map"::b::1', sep="::")) == [["std::map", "b", 1]]


def test_a_header_that_names_users_and_items_keeps_them_apart(read):
    assert read("userId,movieId,timestamp\n1,1,5").is_item.tolist() == [False, True]
    assert read("userId,movieId,timestamp\n1,1,5", bipartite=False).n_nodes == 1


@pytest.mark.parametrize("options", [{}, dict(time=3), dict(source=0, target=1, time=3)])
@pytest.mark.parametrize("sizes", ["", "% 3 2 2\n"])
def test_konect_says_what_its_columns_are(read, options, sizes):
    net = read(f"% bip unweighted\n{sizes}1 1 1 100\n1 2 1 200\n2\t1\t1\t300 \n", **options)
    assert repr(net) == "GrowingNetwork(2 users, 2 items, 3 links, times 100 to 300)"


@pytest.mark.parametrize(
    "content, options, message",
    [
        ("% asym positive\n1 2 30", {}, "no times"),
        ("% bip unweighted\n1 2", {}, "no times"),
        ("% asym positive\n1 2 30 100", dict(time=2), "always"),
        ("% sym unweighted\n1 2 1 100", {}, "no direction.*undirected=True"),
        ("# Undirected graph: a.txt\n1 2 100", {}, "no direction.*undirected=True"),
    ],
)
def test_what_a_publisher_says_is_heeded(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_both_remedies_for_an_undirected_file_work(read):
    content = "% sym unweighted\n1 2 1 100"
    assert read(content, undirected=True).in_degree().tolist() == [1, 1]
    assert read(content, skip=1, source=0, target=1, time=3).in_degree().tolist() == [0, 1]
