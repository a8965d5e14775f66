// LU with partial pivoting of a narrow panel, and the exchange of rows that follows it.
//
// Defines: WIDTH  the most columns in a panel, which divides GROUP
// Needs:   relay.cl

// A bid for the pivot is this bit, and the size of an element, with its row in place of the last
// bits.
#define BIDS (1UL << 63)
#define LAST_ROW 0xffff

// A group posts its best bid, the place that this row has now, and the row.
enum { BID, PLACE, ELEMENTS, BOXES = ELEMENTS + WIDTH * PARTS };

typedef struct {
    T elements[WIDTH];
    ulong bid;
    int place;
} Offer;

// A crew has a work-item for each column. It reads the offers of this many groups at once.
#define CREWS (GROUP / WIDTH)
#define AT_ONCE 2

// Each crew keeps the best of some groups' offers, and of that only the first `wanted` elements.
INLINE void fetch_offers(local Offer offers[CREWS], global Letter* mail, uint tag, int wanted) {
    const int crew = get_local_id(0) / WIDTH;
    const int column = get_local_id(0) % WIDTH;
    const int groups = get_num_groups(0);
    ulong best = 0;
    int best_place = 0;
    T best_element = ZERO;
    for (int first = crew; first < groups; first += AT_ONCE * CREWS) {
        ulong bids[AT_ONCE];
        int places[AT_ONCE];
        T elements[AT_ONCE];
        for (bool missing = true; missing;) {
            missing = false;
#pragma unroll
            for (int i = 0; i < AT_ONCE; ++i) {
                const int group = first + i * CREWS;
                global Letter* boxes = mail + (group < groups ? group : first) * BOXES;
                bids[i] = read_word(boxes + BID, tag, &missing);
                places[i] = read_word(boxes + PLACE, tag, &missing);
                elements[i] = read_post(boxes + ELEMENTS, column, tag, &missing);
            }
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE; ++i) {
            best_place = bids[i] > best ? places[i] : best_place;
            best_element = bids[i] > best ? elements[i] : best_element;
            best = max(best, bids[i]);
        }
    }
    offers[crew].elements[column] = column < wanted ? best_element : ZERO;
    if (column == 0) {
        offers[crew].bid = best;
        offers[crew].place = best_place;
    }
}

INLINE local const Offer* best_offer(local const Offer offers[CREWS]) {
    int best = 0;
    ulong best_bid = offers[0].bid;
#pragma unroll
    for (int crew = 1; crew < CREWS; ++crew) {
        best = offers[crew].bid > best_bid ? crew : best;
        best_bid = max(best_bid, offers[crew].bid);
    }
    return offers + best;
}

// Step s eliminates column s - 1 and bids for column s. Each work-item keeps one row in registers,
// turned so that the current column comes first. No row moves: `places` gets where each belongs,
// and `sources` the pivot row of each column.
//
// Launch: 1-D, an item for each row, of at most LAST_ROW; steps 0 to `width`
// Memory: `mail` has 2 * BOXES letters for each group
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void eliminate_panel(
    MATRIX(a), int rows, int width, VECTOR(int, places), VECTOR(int, sources), global Letter* mail,
    uint first_tag, int first_step, int end_step) {
    local Offer offers[CREWS];
    local T offer[WIDTH];
    local ulong bids[WARPS];
    const int id = get_local_id(0);
    const int own = get_global_id(0);

    T row[WIDTH];
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) {
        const int column = (i + max(first_step - 1, 0)) % WIDTH;
        row[i] = own < rows && column < width ? AT(a, own, column) : ZERO;
    }
    int place = first_step > 0 && own < rows ? ITEM(places, own) : own;

    for (int step = first_step; step < end_step; ++step) {
        const uint tag = first_tag + step;
        const int column = step - 1;
        if (step > 0) {
            fetch_offers(offers, mail + (tag - 1) % 2 * get_num_groups(0) * BOXES, tag - 1,
                         WIDTH - column);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step > 0) {
            local const Offer* pivot = best_offer(offers);
            if (place == pivot->place) {
                place = column;
                ITEM(sources, column) = own;
            } else if (place == column) {
                place = pivot->place;
            }
            const bool is_below = place > column && rough_size(pivot->elements[0]) != 0;
            const T factor = is_below ? over(row[0], pivot->elements[0]) : ZERO;
            const T finished = is_below ? factor : row[0];
#pragma unroll
            for (int i = 1; i < WIDTH; ++i) {
                row[i - 1] = plus_product(row[i], -factor, pivot->elements[i]);
            }
            row[WIDTH - 1] = finished;
        }

        const bool may_bid = step < width && place >= step && own < rows;
        const ulong bid = may_bid ? (BIDS | as_ulong(rough_size(row[0])) | LAST_ROW) - own : id;
        global Letter* boxes = mail + (tag % 2 * get_num_groups(0) + get_group_id(0)) * BOXES;
        if (bid == group_maximum(bid, bids)) {
            post_word(boxes + BID, tag, bid);
            post_word(boxes + PLACE, tag, place);
#pragma unroll
            for (int i = 0; i < WIDTH; ++i) {
                offer[i] = row[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < WIDTH) {
            post(boxes + ELEMENTS, id, tag, offer[id]);
        }
        END_OF_STEP
    }

    if (own < rows) {
        ITEM(places, own) = place;
#pragma unroll
        for (uint i = 0; i < WIDTH; ++i) {
            const int column = (i + end_step - 1) % WIDTH;
            if (column < width) {
                AT(a, own, column) = row[i];
            }
        }
    }
}

#define SPAN 16
#define SLICES (GROUP / SPAN)

// Brings the pivot rows to the top, and the rows that were there to the places that this frees.
//
// Launch: 1-D, a group for every SPAN columns
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void move_rows(MATRIX(a), int columns,
                                                                         int width,
                                                                         VECTOR(int, places),
                                                                         VECTOR(int, sources)) {
    const int column = get_group_id(0) * SPAN + get_local_id(0) % SPAN;
    const int slice = get_local_id(0) / SPAN;
    T rising[WIDTH / SLICES];
    T sinking[WIDTH / SLICES];
#pragma unroll
    for (int i = 0; i < WIDTH / SLICES; ++i) {
        const int top = i * SLICES + slice;
        if (top < width && column < columns) {
            rising[i] = AT(a, ITEM(sources, top), column);
            sinking[i] = AT(a, top, column);
        }
    }
    GROUP_FENCE;
#pragma unroll
    for (int i = 0; i < WIDTH / SLICES; ++i) {
        const int top = i * SLICES + slice;
        if (top < width && column < columns) {
            AT(a, top, column) = rising[i];
            if (ITEM(places, top) >= width) {
                AT(a, ITEM(places, top), column) = sinking[i];
            }
        }
    }
}
