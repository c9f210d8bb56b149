# @package _global_
# Which method foresees the next pairs of HMDD v3.2. Needs the torch extra, and about 20 minutes on two cores.
sweeps:
  - dataset=hmdd3_full protocol=forecast
    predictor=stack,dlrmc,lsgsp,mcmda,rlsmda,hdmp,wbsmda,egbmmda,lrsslmda,mda_skf,ncpmda,pbmda,imcmda,grnmf,mdhgi,blharmda,hgimda,rwrmda,nrlmf,ease,ials,nimcgcn,minimda,lightgcn,mmgcn,hgclamir,mamfgat
